export const title = 'Check the skill';
export const description = 'List a skill’s files, its topology, and where it breaks the six principles.';
export const input = 'The path of the skill in the workspace.';
export const output = 'Lines for Skill, Files and Topology, then each error and warning with its file and line.';
export const repeatable = true;

const LISTED = 40;

/** What was asked for or, where a model has garbled that, the one thing that is attached. */
async function targetOf(asked, tools) {
  const { files } = await tools.list_files({ pattern: asked });
  if (asked && files.length > 0) return asked;
  const tops = new Set((await tools.list_files({})).files.map((file) => file.split('/')[0]));
  return tops.size === 1 ? [...tops][0] : asked || '.';
}

function stagesOf({ id }, edges) {
  const own = edges.filter(({ from }) => from === id);
  const stages = Object.values(Object.groupBy(own, ({ group }) => group));
  return own.length > 0
    ? `${id} forks ${stages.map((stage) => stage.map(({ to }) => to).join(' + ')).join(', then ')}`
    : [];
}

export default async function scan({ input, args }, tools) {
  const path = await targetOf((args.target_path ?? input).trim().replace(/^\.\/|\/$/g, ''), tools);
  const { errors, warnings, topology } = await tools.check_skill({ path });
  const isFile = /\.(md|ts|m?js|ya?ml)$/i.test(path);
  const placed = (file) => (isFile ? path.replace(/[^/]*$/, '') : `${path}/`) + file;
  const files = topology.nodes.filter(({ file }) => file).slice(0, LISTED);
  const lines = (level, findings) =>
    findings
      .slice(0, LISTED)
      .map(({ code, file, line, message }) => `${level} ${code}, ${placed(file)} line ${line}: ${message}`);
  const findings = [...lines('Error', errors), ...lines('Warning', warnings)];
  return [
    `Skill: ${path}${isFile ? ' (a single file: no file can be added)' : ''}`,
    `Files: ${files.map(({ file }) => placed(file)).join(', ')}`,
    `Topology: ${topology.nodes.flatMap((node) => stagesOf(node, topology.edges)).join('; ') || 'it forks nothing'}`,
    ...(findings.length > 0 ? findings : ['No findings.']),
  ].join('\n');
}
