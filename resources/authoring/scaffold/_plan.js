// What a model says of a skill's shape, made into a plan that can always be written out.

const MOST_STEPS = 8;
const MOST_FIELDS = 12;
const NAME_LENGTH = 48;
/** As in design.md, which a weak model may hand back. */
const EXAMPLE = 'What it does, and when to use it.';
/** With the other words that models use for each. Anything else is a string. */
const TYPES = {
  text: /^(text|textarea)$/,
  number: /^(number|float|decimal)$/,
  integer: /^int(eger)?$/,
  boolean: /^bool(ean)?$/,
  file: /^(file|pdf|csv|xlsx|docx|image|document|spreadsheet|文件)$/,
  folder: /^(folder|directory|files|file\[\]|文件夹)$/,
};
const NOTHING = /^(none|null|nothing|n\/a|无)$/i;
/** A string, or what JSON does not allow but models write: a comment, or a comma before the end. */
const LOOSE = /("(?:[^"\\]|\\.)*")|\/\/.*|,(?=\s*(?:\/\/.*\n\s*)*[}\]])/g;
/** They would be taken for the entry or passed over, or cannot be file names on Windows. */
const RESERVED = /^(entry|skill|readme|license|changelog|con|prn|aux|nul|com\d|lpt\d)$/;

const line = (value, length = 300) =>
  (['string', 'number', 'boolean'].includes(typeof value) ? String(value) : '')
    .replace(/\s+/g, ' ')
    .trim()
    .slice(0, length)
    .toWellFormed();

const list = (value) => (Array.isArray(value) ? value : [value]).filter((each) => each && !NOTHING.test(line(each)));

/** Fields or steps, whether they come as records, as bare names, or as a map from their names. */
function named(value) {
  if (value?.constructor !== Object || typeof value.name === 'string')
    return list(value).map((each) => (typeof each === 'string' ? { name: each } : each));
  return Object.entries(value).map(([name, rest]) =>
    typeof rest === 'string' ? { name, type: rest, description: rest } : { name, ...rest },
  );
}

/** The code blocks of a reply, with any words around them left out. */
export const blocksIn = (reply) =>
  Array.from(reply.matchAll(/^ *```\w* *\r?\n(.*?)\r?\n *``` *$/gms), (block) => block[1]);

function slug(value, joint = '-') {
  const words =
    line(value)
      .toLowerCase()
      .replace(/\.(md|js)$/, '')
      .normalize('NFKC')
      .match(/[\p{L}\p{N}]+/gu) ?? [];
  const joined = [...words.slice(0, 5).join(joint)].slice(0, NAME_LENGTH).join('').replace(/[-_]$/, '');
  return RESERVED.test(joined) ? `my${joint}${joined}` : joined;
}

function fieldOf(given) {
  const options = list(given.options)
    .map((option) => line(option.value ?? option.label ?? option, 80))
    .filter(Boolean);
  const type = Object.keys(TYPES).find((each) => TYPES[each].test(line(given.type).toLowerCase())) ?? 'string';
  return {
    name: slug(given.name, '_'),
    type: options.length > 0 ? 'choice' : type,
    description: line(given.description),
    required: /^(true|yes)$/i.test(line(given.required)),
    ...(options.length > 0 && { options }),
  };
}

const stepOf = (given) => ({
  name: slug(given.name),
  description: line(given.description) || line(given.name),
  returns: line(given.returns) || 'Its result, as text.',
  code: /^(function|code|script)$/i.test(line(given.kind ?? given.type)),
  after: list(given.after ?? given.depends_on ?? given.dependsOn).map((name) => slug(name)),
});

export const fileOf = ({ name, code }) => `${name}.${code ? 'js' : 'md'}`;

/** The steps in rounds: each round needs only what earlier ones return. Undefined where steps wait for each other. */
export function roundsOf(steps) {
  const rounds = [];
  const done = new Set();
  while (done.size < steps.length) {
    const round = steps.filter(({ name, after }) => !done.has(name) && after.every((other) => done.has(other)));
    if (round.length === 0) return undefined;
    for (const { name } of round) done.add(name);
    rounds.push(round);
  }
  return rounds;
}

function faultOf({ name, description, inputs, steps }) {
  const names = steps.map((step) => step.name);
  const unknown = steps.flatMap(({ after }) => after).find((other) => !names.includes(other));
  const areNamed = (all) => all.every((each) => each.name) && new Set(all.map((each) => each.name)).size === all.length;
  if (!name || !description) return 'It needs a name and a description.';
  if (description === EXAMPLE) return 'It only repeats the example.';
  if (steps.length > MOST_STEPS) return `It may have at most ${MOST_STEPS} steps.`;
  if (inputs.length > MOST_FIELDS) return `It may have at most ${MOST_FIELDS} inputs.`;
  if (!areNamed(steps) || !areNamed(inputs)) return 'Each step and each input needs a name of its own.';
  if (unknown !== undefined) return `"after" names ${unknown}, which is no step.`;
  return roundsOf(steps) ? undefined : 'Some steps wait for each other in a circle.';
}

function objectIn(text) {
  const braced = text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1);
  try {
    const { plan, skill, ...rest } = JSON.parse(braced.replace(LOOSE, '$1'));
    return rest.description ? rest : (plan ?? skill ?? rest);
  } catch {
    return undefined;
  }
}

/** Returns `{ plan }`, or `{ fault }` in words for the model. */
export function readPlan(reply) {
  const objects = [reply, ...blocksIn(reply)].map(objectIn).filter(Boolean);
  const given = objects.findLast(({ description }) => description) ?? objects[0];
  if (!given) return { fault: 'It was not valid JSON.' };
  const plan = {
    name: slug(given.name) || slug(given.title),
    title: line(given.title, 80) || line(given.name, 80),
    description: line(given.description),
    returns: line(given.returns) || 'The result, in plain words.',
    example: line(given.example, 1000),
    inputs: named(given.inputs).map(fieldOf),
    steps: named(given.steps).map(stepOf),
  };
  // Every step gets the fields, so none has to wait for one.
  const isField = (name) =>
    plan.inputs.some((field) => slug(field.name) === name) && !plan.steps.some((step) => step.name === name);
  for (const step of plan.steps) step.after = step.after.filter((name) => !isField(name));
  const fault = faultOf(plan);
  return fault ? { fault } : { plan };
}

/** One step that does it all, for a model that cannot plan. */
export function plainPlan(wish) {
  const name = slug(wish) || 'new-skill';
  const title = name.replaceAll('-', ' ').replace(/^./u, (first) => first.toUpperCase());
  return readPlan(JSON.stringify({ name, title, description: wish })).plan;
}
