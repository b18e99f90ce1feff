import { isPython, pythonName } from '../code-hosts.ts';
import type { CodeConfig, NodeOf } from '../format.ts';
import { type Findings, named, repeats } from './findings.ts';
import type { Outline } from './outline.ts';
import { outlinePython } from './python.ts';
import { outlineScript } from './script.ts';

const CACHED_CHARACTERS = 4_000_000;

const PYTHON_KEYWORDS = new Set(
  `False None True and as assert async await break class continue def del elif else except finally for from global if
  import in is lambda nonlocal not or pass raise return try while with yield`.split(/\s+/),
);

// An edit changes one node, so the others' code is not parsed again.
const outlines = new Map<string, Outline>();
let cached = 0;

function outlineOf(config: CodeConfig): Outline {
  const { language, code } = config;
  const key = `${language} ${code}`;
  if (!outlines.has(key)) {
    if ((cached += key.length) > CACHED_CHARACTERS) [cached] = [key.length, outlines.clear()];
    const text = code.replace(/\r\n?/g, '\n');
    outlines.set(key, isPython(config) ? outlinePython(text) : outlineScript(text, language === 'typescript'));
  }
  return outlines.get(key) as Outline;
}

/** The keys that the code plainly returns. A lone `result` goes to the one declared output. */
export function returnedBy(config: CodeConfig): string[] {
  const returns = outlineOf(config).main?.returns ?? [];
  const [only, other] = config.outputs;
  return only && !other && returns.join() === 'result' ? [only.name] : returns;
}

function checkInputs(node: NodeOf<'code'>, findings: Findings): void {
  const paramOf = isPython(node.config) ? pythonName : String;
  const names = node.config.inputs.map(({ name }) => name);
  for (const name of names) {
    if (!name) findings.error('INVALID_PARAM_NAME', node, `An input of ${named(node)} has no name. Give it one.`);
    else if (isPython(node.config) && PYTHON_KEYWORDS.has(pythonName(name)))
      findings.error(
        'INVALID_PARAM_NAME',
        node,
        `“${name}” is one of Python’s own words. Rename that input of ${named(node)}.`,
      );
  }
  for (const name of repeats(names.filter(Boolean), paramOf)) {
    const message = `Two inputs of ${named(node)} reach its code as “${paramOf(name)}”. Rename one.`;
    findings.error('DUPLICATE_INPUT_PARAM', node, message);
  }
}

/** How `main` should begin, where it does not. */
function betterHeading(config: CodeConfig, { params, open }: NonNullable<Outline['main']>): string | undefined {
  if (!isPython(config)) {
    const takesByPosition = params.slice(1).some(({ optional }) => !optional);
    return takesByPosition ? 'function main(params), which gets all the inputs in one object' : undefined;
  }
  const taken = params.map(({ name }) => name);
  const given = config.inputs.map(({ name }) => pythonName(name));
  const fits = taken.every((name) => given.includes(name)) && (open || given.every((name) => taken.includes(name)));
  return fits || taken.join() === 'params' ? undefined : `def main(${given.join(', ')}), or def main(params)`;
}

export function checkCode(node: NodeOf<'code'>, findings: Findings): void {
  const { config } = node;
  checkInputs(node, findings);
  if (!config.code.trim())
    return findings.error('EMPTY_CODE', node, `${named(node)} has no code. Write some, or remove the step.`);
  const { fault, main } = outlineOf(config);
  if (fault) {
    const message = `The code of ${named(node)} has a mistake at line ${fault.line}${fault.cause ? `: ${fault.cause}` : ''}. Correct it.`;
    return findings.error('CODE_SYNTAX', node, message);
  }
  if (!main) {
    const heading = isPython(config) ? 'def main(params):' : 'function main(params) {';
    return findings.error(
      'NO_MAIN_FUNC',
      node,
      `The code of ${named(node)} needs a function named main. Begin it with “${heading}”.`,
    );
  }
  const heading = betterHeading(config, main);
  if (heading)
    findings.error(
      'MAIN_PARAMS_MISMATCH',
      node,
      `In ${named(node)}, main does not take the step’s inputs. Write ${heading}.`,
    );
  const returned = returnedBy(config);
  for (const output of main.returnsMore ? [] : config.outputs) {
    if (output.required === false || returned.includes(output.name)) continue;
    findings.warn(
      'OUTPUT_NOT_RETURNED',
      node,
      `The code of ${named(node)} never returns ${named(output)}. Return it, or remove that output.`,
    );
  }
}
