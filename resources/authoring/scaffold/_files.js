// A skill's files. Their frame and every fork come from the plan, so a model writes only the instructions and code.
import { blocksIn, fileOf, roundsOf } from './_plan.js';

const quoted = JSON.stringify;
const titleOf = ({ name }) => name.replaceAll('-', ' ').replace(/^./u, (first) => first.toUpperCase());

/** Models wrap their answer in a fence, with a word before and after it, or write the whole file. */
function instructionsIn(reply) {
  const wrapped = /^(?:(?![-*\d]).*\n+)?```(?:markdown|md|text)?\n([^]*)\n```(\n+.*)?$/.exec(reply.trim());
  // With words around it, the block may be a template that those words tell the model to fill in.
  const text = wrapped && (/^1\. /m.test(wrapped[1]) || /^```[^]*```$/.test(wrapped[0])) ? wrapped[1] : reply;
  return text
    .split('<!-- body -->')
    .at(-1)
    .trim()
    .replace(/^---\n\w+:.*?\n---\s*/s, '');
}

const bullets = (lines) => lines.map((each) => `- ${each}`).join('\n');

function document(settings, title, given, returns, body) {
  const parts = [`---\n${settings.join('\n')}\n---`, `# ${title}`, '**Input**', bullets(given), '**Output**'];
  return `${[...parts, bullets([returns]), '<!-- body -->', body].join('\n\n')}\n`;
}

function fieldLines({ name, type, description, required, options }) {
  const keys = [`type: ${type}`, description && `description: ${quoted(description)}`, required && 'required: true'];
  const rest = [...keys, options && `options: ${quoted(options)}`].filter(Boolean);
  return [`  - name: ${quoted(name)}`, ...rest.map((key) => `    ${key}`)];
}

const TASK = "<the task's text and fields, and the names of its files>";

/** Code cannot read prose, so a function gets each value under its name. */
function inputOf({ code, after }, fields) {
  const results = after.map((other) => [other, `<${other}.summary>`]);
  if (!code) return [TASK, ...results.map(([, result]) => result)].join(' ');
  const values = fields.map(({ name }) => [name, `<the field ${name}>`]);
  return { text: "<the task's text>", files: ['<each attached file>'], ...Object.fromEntries([...values, ...results]) };
}

function forkLines(steps, fields) {
  return roundsOf(steps).map((round, index) => {
    const calls = round.map(
      (step) => `   - \`fork({"skill": "${fileOf(step)}", "input": ${quoted(inputOf(step, fields))}})\``,
    );
    return [
      `${index + 1}. Fork ${round.length > 1 ? 'these together' : 'this'}, then call \`wait({})\`:`,
      ...calls,
    ].join('\n');
  });
}

export function entryText({ name, title, description, returns, example, inputs, steps }, reply) {
  const settings = [
    `name: ${quoted(name)}`,
    `description: ${quoted(description)}`,
    ...(example ? [`example: ${quoted(example)}`] : []),
    ...(inputs.length > 0 ? ['inputs:', ...inputs.flatMap(fieldLines)] : []),
  ];
  const fields = inputs.map((field) => `\`${field.name}\`: ${field.description || field.type}`);
  const own = instructionsIn(reply);
  const body = steps.length > 0 ? `${forkLines(steps, inputs).join('\n')}\n\nThen, with their results:\n\n${own}` : own;
  return document(settings, title, [...fields, 'Any text and files that the person adds.'], returns, body);
}

const givenTo = ({ after }) => [
  'The task, with the names of its files.',
  ...after.map((other) => `The result of ${other}.`),
];

export const stepText = (step, reply) =>
  document(
    [`description: ${quoted(step.description)}`],
    titleOf(step),
    givenTo(step),
    step.returns,
    instructionsIn(reply),
  );

export function functionText(step, reply) {
  const blocks = blocksIn(reply);
  const code = (blocks.find((block) => block.includes('export default')) ?? blocks[0] ?? reply).trim();
  const settings = { description: step.description, input: givenTo(step).join(' '), output: step.returns };
  const missing = Object.entries(settings).filter(([key]) => !new RegExp(`^(export )?const ${key}\\b`, 'm').test(code));
  return `${missing.map(([key, value]) => `export const ${key} = ${quoted(value)};\n`).join('')}\n${code}\n`;
}
