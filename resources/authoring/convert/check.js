export const title = 'Check the flow';
export const description = 'Save a flow as flow/workflow.yaml, and fail with all that the validator finds wrong.';
export const input = 'workflow: the text of the file.';
export const output = 'That it passed, with any warnings.';
export const repeatable = true;

const lines = (findings) => findings.map(({ code, message }) => `- ${code}: ${message}`).join('\n');

export default async function check({ args }, tools) {
  const content = args.workflow.replace(/^\s*```\w*\r?\n|```\s*$/g, '');
  await tools.write_file({ path: 'flow/workflow.yaml', content });
  const { errors, warnings } = await tools.check_skill({ path: 'flow/workflow.yaml' });
  if (errors.length > 0) throw new Error(`The flow has faults.\n${lines(errors)}`);
  return `The flow passed the check.${warnings.length > 0 ? ` Worth a look:\n\n${lines(warnings)}` : ''}`;
}
