import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { Problem } from '../base/problem.ts';
import { resultsName } from '../engine/apart.ts';
import type { Limits, Services } from '../engine/context.ts';
import { MOST_ITEMS } from '../flow/loops.ts';
import { type Many, manyFlow } from '../flow/many.ts';
import { parseArguments } from '../library/index.ts';
import type { InputField, Skill } from '../library/types.ts';
import { explainAttachment } from '../workspace/attachments.ts';
import { type Plan, planFor } from './preparation.ts';
import type { StartRequest } from './types.ts';

const PARALLEL = 4;

const plain = (name: string) => name.toLowerCase().replace(/[\s_-]+/g, '');
const isPath = ({ type }: InputField) => type === 'file' || type === 'folder';

/** What a folder or a table holds, and which of the skill's fields its items would fill. */
export async function surveyMany(
  { inputs }: Skill,
  source: string,
): Promise<Pick<Many, 'over' | 'fromItem' | 'columns'>> {
  const stats = await stat(source).catch((error: unknown) => Promise.reject(explainAttachment(error, source)));
  if (stats.isDirectory()) {
    const field = inputs.find((each) => isPath(each) && each.required) ?? inputs.find(isPath);
    return { over: 'files', fromItem: field ? { [field.name]: undefined } : {}, columns: [] };
  }
  const { readRows } = await import('../workspace/documents/read/index.ts');
  const { columns, total } = await readRows(source, { limit: 0 });
  if (total === 0) throw new Problem('bad-input', 'That table has no rows.');
  if (total > MOST_ITEMS)
    throw new Problem('too-large', `That table has ${total} rows, and a run takes ${MOST_ITEMS} at most.`);
  const filled = inputs.flatMap((field) => {
    const column = isPath(field) ? undefined : columns.find((each) => plain(each) === plain(field.name));
    return column ? [[field.name, column] as const] : [];
  });
  return { over: 'rows', fromItem: Object.fromEntries(filled), columns };
}

/** Plans one run of the skill for each file of a folder, or each row of a table. */
export async function planMany(
  services: Services,
  request: StartRequest & { each: string },
  defaults: Limits,
): Promise<Plan> {
  const { cwd = process.cwd(), input = '' } = request;
  const skill = await services.skills.load(request.skill, { cwd });
  const source = resolve(cwd, request.each);
  const { over, fromItem, columns } = await surveyMany(skill, source);
  const others = skill.inputs.filter(({ name }) => !Object.hasOwn(fromItem, name));
  const isTold = skill.kind === 'agent' || (skill.kind === 'flow' && skill.inputs.length === 0);
  // Where nothing else names the item, a skill takes it as the one text that it lacks. Only a model can do so with a row.
  const isUnnamed = Object.keys(fromItem).length === 0 && (over === 'files' || isTold);
  const lacking = others.filter(
    ({ name, required, default: fallback }) => required && !fallback && !request.args?.[name],
  );
  const [only] = lacking;
  const takesItem = only && lacking.length === 1 && isUnnamed && ['string', 'text'].includes(only.type);
  const inputs = others.filter((field) => !(takesItem && field === only));
  const args = Object.fromEntries(
    inputs.flatMap(({ name }) => (request.args?.[name] === undefined ? [] : [[name, request.args[name]]])),
  );
  parseArguments({ inputs }, '', args);

  const attachments = [source, ...(request.attachments ?? [])];
  const { task, setup } = await planFor(
    services,
    { ...skill, inputs },
    { ...request, input: '', args, attachments },
    defaults,
  );
  const own = setup.attachments.find((each) => each.source === source)?.name ?? '';
  const shared = setup.attachments.flatMap(({ name }) => (name && name !== own ? name : []));
  const flow = manyFlow({
    skill: skill.kind === 'command' ? skill.id : skill.path,
    title: skill.title,
    over,
    fromItem,
    columns,
    results: resultsName(setup.attachments),
    fixed: Object.keys(task.args),
    isTold,
    parallel: Math.min(PARALLEL, setup.limits.concurrency ?? PARALLEL),
  });
  return {
    // The flow's only code is the app's own.
    skill: {
      ...skill,
      kind: 'flow',
      trusted: true,
      declares: undefined,
      program: { kind: 'flow', flow, derived: true },
    },
    task: { input, args: { source: own, note: input, given: Object.values(task.args), shared } },
    setup: { ...setup, limits: { ...setup.limits, maxDepth: setup.limits.maxDepth + 1 } },
  };
}
