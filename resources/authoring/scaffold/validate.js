export const title = 'Check the skill';
export const description = 'Check a draft, have its faults mended, and fail if any error is left.';
export const input = "The draft's folder in the workspace.";
export const output = 'What the last check found.';
export const repeatable = true;

const REPAIRS = 2;

async function check(tools, folder) {
  try {
    return await tools.check_skill({ path: folder });
  } catch ({ message }) {
    return { errors: [{ message }], warnings: [] };
  }
}

const lines = (folder, findings) =>
  findings
    .map(
      ({ file, line, message }) =>
        `- ${[file && `${folder}/${file}`, line, ` ${message}`].filter(Boolean).join(':').trim()}`,
    )
    .join('\n');

export default async function validate({ input: folder }, tools) {
  let found = await check(tools, folder);
  // Warnings get one try, since a model that could not mend them is as likely to do harm.
  for (let round = 0; round < REPAIRS && found.errors.length + (round ? 0 : found.warnings.length) > 0; round++) {
    const input = `Mend these faults in the folder ${folder}:\n${lines(folder, [...found.errors, ...found.warnings])}`;
    await tools.fork({ skill: 'repair.md', input });
    await tools.wait({});
    found = await check(tools, folder);
  }
  const { errors, warnings } = found;
  if (errors.length > 0) throw new Error(`The draft still has faults.\n${lines(folder, errors)}`);
  return warnings.length > 0
    ? `It passed the check, with warnings:\n${lines(folder, warnings)}`
    : 'It passed the check.';
}
