import { isBuiltin } from 'node:module';
import { oneLine } from '../../../base/text.ts';
import { isPython } from '../../../flow/code-hosts.ts';
import type { Flow } from '../../../flow/format.ts';
import { allNodes, layoutOf } from '../../../flow/graph.ts';
import { inputsOf } from '../../../flow/variables.ts';
import { entryFor } from '../../front-matter.ts';
import { jsImports } from '../../readiness/js-imports.ts';
import { pythonImports } from '../../readiness/python-imports.ts';
import { LIMITS, markdownOf } from '../skill-file.ts';

/** What must be installed where the export is used. */
export async function needsOf(flow: Flow): Promise<string> {
  const configs = allNodes(flow).flatMap((node) => (node.type === 'code' ? [node.config] : []));
  const pythons = configs.filter(isPython);
  const scripts = await Promise.all(
    configs.filter((config) => !isPython(config)).map(({ code }) => jsImports(code, true)),
  );
  const listed = (kind: string, names: string[]) =>
    names.length > 0 ? `, with the ${kind} ${[...new Set(names)].sort().join(', ')}` : '';
  const packages = listed(
    'packages',
    scripts.flat().filter((name) => !isBuiltin(name) && !name.startsWith('.')),
  );
  const python =
    pythons.length > 0
      ? ` Its Code nodes need Python 3${listed(
          'modules',
          pythons.flatMap(({ code }) => pythonImports(code)),
        )}.`
      : '';
  return `Needs a shell and Node.js 20 or later${packages}.${python}`;
}

function descriptionOf(flow: Flow): string {
  const steps = layoutOf(flow).order.flatMap(({ type, name }) =>
    type === 'start' || type === 'end' || type === 'if' ? [] : name,
  );
  return (
    flow.description.trim() ||
    `Carries out “${flow.name}” one checked step at a time${steps.length > 0 ? `: ${steps.join(', ')}` : ''}. Use it when asked for that.`
  );
}

export function skillText(flow: Flow, name: string, needs: string): string {
  const inputs = inputsOf(flow).map(
    ({ name, type, required, description }) =>
      `- \`${name}\` (${type}${required === false ? ', optional' : ''})${description ? `: ${oneLine(description, 300)}` : ''}`,
  );
  const body = `# ${oneLine(flow.name, 200)}

A program keeps the order of this skill's steps, and shows you one at a time. Do not work ahead of it.

1. Stay in the folder that you are working in, where results are saved. Choose a new task id, such as \`task-\` and the time, and run this, with the full path of this skill's folder:

   \`\`\`sh
   node "<skill folder>/scripts/main.mjs" --task-id <task id>
   \`\`\`

2. Do what it prints. Then run the command that it gives, with your answer as \`--step-param\`.
3. Go on until it prints "Task completed", and give the person the result.

A wrong answer comes back with the reason: put it right, and send it again. \`--task-id\` alone shows the current step again. The last step ends with \`--finalize\`. \`python scripts/main.py\` takes the same arguments.
${inputs.length > 0 ? `\n## Inputs\n\nIts first step asks for these.\n\n${inputs.join('\n')}\n` : ''}
## Needs

${needs}
`;
  const settings = {
    name,
    description: oneLine(descriptionOf(flow), LIMITS.description),
    compatibility: oneLine(needs, LIMITS.compatibility),
  };
  return markdownOf(
    Object.entries(settings).map((pair) => entryFor(...pair)),
    `\n${body}`,
  );
}
