// What a model says of a skill's shape, made into a plan that can always be written out.

const MOST_STEPS = 8;
const MOST_FIELDS = 12;
const NAME_LENGTH = 48;
/** As in design.md, which a weak model may hand back. */
const EXAMPLE = 'What it does, and when to use it.';
const TYPES = ['string', 'text', 'number', 'integer', 'boolean', 'choice', 'file', 'folder'];
/** They would be taken for the entry or passed over, or cannot be file names on Windows. */
const RESERVED = /^(entry|skill|readme|license|changelog|con|prn|aux|nul|com\d|lpt\d)$/;

const line = (value, length = 300) =>
  (['string', 'number', 'boolean'].includes(typeof value) ? String(value) : '')
    .replace(/\s+/g, ' ')
    .trim()
    .slice(0, length)
    .toWellFormed();

const list = (value) => (Array.isArray(value) ? value : [value]).filter(Boolean);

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
    .map((option) => line(option, 80))
    .filter(Boolean);
  const type = TYPES.includes(given.type) && given.type !== 'choice' ? given.type : 'string';
  return {
    name: slug(given.name, '_'),
    type: options.length > 0 ? 'choice' : type,
    description: line(given.description),
    required: given.required === true,
    ...(options.length > 0 && { options }),
  };
}

const stepOf = (given) => ({
  name: slug(given.name),
  description: line(given.description) || line(given.name),
  returns: line(given.returns) || 'Its result, as text.',
  code: given.kind === 'function',
  after: list(given.after).map((name) => slug(name)),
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

/** Returns `{ plan }`, or `{ fault }` in words for the model. */
export function readPlan(reply) {
  let given;
  try {
    given = JSON.parse(reply.slice(reply.indexOf('{'), reply.lastIndexOf('}') + 1));
  } catch {
    return { fault: 'It was not valid JSON.' };
  }
  const plan = {
    name: slug(given.name) || slug(given.title),
    title: line(given.title, 80) || line(given.name, 80),
    description: line(given.description),
    returns: line(given.returns) || 'The result, in plain words.',
    example: line(given.example, 1000),
    inputs: list(given.inputs).map(fieldOf),
    steps: list(given.steps).map(stepOf),
  };
  const fault = faultOf(plan);
  return fault ? { fault } : { plan };
}

/** One step that does it all, for a model that cannot plan. */
export function plainPlan(wish) {
  const name = slug(wish) || 'new-skill';
  const title = name.replaceAll('-', ' ').replace(/^./u, (first) => first.toUpperCase());
  return readPlan(JSON.stringify({ name, title, description: wish })).plan;
}
