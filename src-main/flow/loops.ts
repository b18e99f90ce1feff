import type { NodeOf, Value, Variables } from './format.ts';
import { fail, failureOf, isAtWork, leave, revive } from './leaving.ts';
import { draftOf, type Frame, type ItemResult, type Loop, newScope, type Pass, placeOf } from './state.ts';
import { request, type Step, stepOf, update } from './state.ts';
import { describeTally, filesOf, told } from './summary.ts';
import { namesIn } from './tables.ts';
import { asText, isRecord, partsOf, StepFault, valueOf } from './templates.ts';
import { baseOf, collectedBy, producedBy, sightsOf } from './variables.ts';

type For = NodeOf<'for'>;

export const MOST_ITEMS = 10_000;
/** Where so many fail before one is done, the fault is not in the items, and going on would only cost money. */
const HOPELESS = 20;
const NAMED_ITEMS = 20;
const LABEL_LENGTH = 60;
export const LOOP_CHOICES = { retry: 'Retry the failed ones', skip: 'Go on without them', stop: 'Stop' };

function labelOf({ items }: Loop, index: number): string {
  const item = items[index] ?? null;
  // It is the end of a long path that tells it from the others.
  if (typeof item === 'string' && item.length > LABEL_LENGTH && /\/[^/\n]+\.\w+$/.test(item.slice(-4 * LABEL_LENGTH)))
    return `…${item.slice(-LABEL_LENGTH)}`;
  const text = asText(isRecord(item) ? (item[namesIn([item])[0] ?? ''] ?? null) : item).slice(0, 4 * LABEL_LENGTH);
  const line = text.replace(/\s+/g, ' ').trim();
  const short = line.length > LABEL_LENGTH ? `${line.slice(0, LABEL_LENGTH)}…` : line;
  return typeof item === 'string' && short ? short : `${index + 1}${short && ` (${short})`}`;
}

export function frameOf(outer: Frame, node: For, loop: Loop, pass: Pass): Frame {
  const { index } = pass;
  const within = { loop: node.id, index, key: `${loop.key}/${index}/`, label: labelOf(loop, index), state: loop };
  return { graph: node.config.body, scope: pass, turn: outer.turn, within };
}

const indexesOf = ({ results }: Loop, status: ItemResult['status'] | undefined): number[] =>
  results.flatMap((result, index) => (result?.status === status ? index : []));

/** Only what has not begun or has failed. */
function beginRound(loop: Loop, round: number): void {
  const todo = [...indexesOf(loop, undefined), ...indexesOf(loop, 'failed')];
  Object.assign(loop, { todo, begun: 0, round, failedAtOnce: loop.tally.done > 0 ? null : 0 });
}

/** A `total` that a prompt has given before the loop keeps its value inside it. */
function lengthsOf({ graph, scope }: Frame, node: For, length: number): Variables {
  const isTaken = Object.hasOwn(scope.variables, 'total') && sightsOf(graph).get(node)?.has('total');
  return isTaken ? { len: length } : { len: length, total: length };
}

export function beginLoop(frame: Frame, node: For): void {
  const { list_source } = node.config;
  const step = stepOf(frame, node.id);
  const items = valueOf(list_source, frame.scope.variables) ?? [];
  if (!Array.isArray(items)) throw new StepFault(`“${list_source}” is not a list.`);
  if (items.length > MOST_ITEMS)
    throw new StepFault(`It has ${items.length} items, and a loop takes ${MOST_ITEMS} at most.`);
  const runs = step.runs + 1;
  const tally = { total: items.length, done: 0, failed: 0, rejected: 0 };
  const unbegun = { todo: [], begun: 0, round: 0, failedAtOnce: 0, passes: [], results: items.map(() => null) };
  const loop = step.loop ?? {
    key: `${node.id}:${runs}`,
    items,
    lengths: lengthsOf(frame, node, items.length),
    tally,
    ...unbegun,
  };
  beginRound(loop, 0);
  update(frame, node.id, { status: 'working', runs, loop, effect: undefined });
  noteTally(frame, node, loop);
}

const noteTally = (frame: Frame, node: For, { tally }: Loop, item?: number) =>
  frame.turn.marks.push({ ...placeOf(frame, node), type: 'counted', tally, item });

function beginPass(frame: Frame, node: For, loop: Loop, index: number): Pass {
  const earlier = loop.results[index];
  if (earlier?.status !== 'failed') {
    const own = { item: loop.items[index] ?? null, index, ...loop.lengths };
    return { ...newScope(node.config.body, { ...frame.scope.variables, ...own }), index };
  }
  const pass = draftOf(earlier.pass);
  loop.results[index] = null;
  loop.tally = { ...loop.tally, failed: loop.tally.failed - 1 };
  noteTally(frame, node, loop);
  revive(frameOf(frame, node, loop, pass));
  return pass;
}

function collect(node: For, { variables, steps }: Pass): Value {
  const wanted = collectedBy(node);
  // What a step would have given, had it run or had it failed, is empty.
  const isGiven = new Map<string | undefined, boolean>();
  for (const each of node.config.body.nodes) {
    const { status, handle } = steps[each.id] as Step;
    for (const { name, onError = false } of producedBy(each))
      isGiven.set(name, isGiven.get(name) || (status === 'done' && onError === (handle === 'error')));
  }
  const valueFor = (reference: string) =>
    isGiven.get(partsOf(reference)[0]) === false ? null : valueOf(reference, variables);
  if (typeof wanted === 'string') return valueFor(wanted);
  return Object.fromEntries(
    wanted.flatMap((reference) => {
      const value = valueFor(reference);
      // A row of a table keeps its own columns.
      return reference === 'item' && isRecord(value)
        ? Object.entries(value)
        : [[reference.replace(/^item\./, ''), value]];
    }),
  );
}

function resultOf(inner: Frame, node: For, pass: Pass): ItemResult {
  if (pass.rejected) return { status: 'rejected' };
  const failure = failureOf(inner);
  // The name of a body's only step tells nothing.
  const error = node.config.body.nodes.length > 1 ? failure?.message : failure && pass.steps[failure.node]?.error;
  if (error !== undefined) return { status: 'failed', error, pass };
  try {
    return { status: 'done', value: collect(node, pass), files: filesOf(node.config.body, pass) };
  } catch (fault) {
    if (!(fault instanceof StepFault)) throw fault;
    return { status: 'failed', error: fault.message, pass };
  }
}

function listOf(loop: Loop, status: 'failed' | 'rejected'): string[] {
  const indexes = indexesOf(loop, status);
  const lines = indexes.slice(0, NAMED_ITEMS).map((index) => {
    const result = loop.results[index];
    const cause = result?.status === 'failed' ? result.error.replace(/\s+/g, ' ').slice(0, 300) : 'rejected';
    return `- ${labelOf(loop, index)}: ${cause}`;
  });
  return indexes.length > lines.length ? [...lines, `- and ${indexes.length - lines.length} more`] : lines;
}

const reportOf = (loop: Loop): string =>
  `${describeTally(loop.tally)}.\n\n${[...listOf(loop, 'failed'), ...listOf(loop, 'rejected')].join('\n')}`.trim();

function endLoop(frame: Frame, node: For, loop: Loop): void {
  const { results, items, tally } = loop;
  const base = baseOf(node);
  const done = results.filter((result) => result?.status === 'done');
  const produced: Variables = {
    [`${base}-output`]: done.map(({ value }) => value),
    [`${base}-tally`]: describeTally(tally),
    [`${base}-failed`]: results.flatMap((result, index) =>
      result?.status === 'failed' ? { index, item: items[index] ?? null, error: result.error } : [],
    ),
  };
  const report = { text: `${node.name}: ${reportOf(loop)}`, isUrgent: tally.done < tally.total };
  const { says } = told([{ name: `${base}-output` }], produced);
  leave(frame, node, 'out', produced, { says, report, files: done.flatMap(({ files }) => files) });
}

/** Takes each pass as far as it goes, begins more, and ends the loop when none is left. */
export function driveLoop(frame: Frame, node: For, loop: Loop, settle: (frame: Frame) => void): void {
  const { parallel = 1, retries = 0, on_failure = 'ask' } = node.config;
  const isHopeless = () => (loop.failedAtOnce ?? 0) >= HOPELESS;
  const goesOn = (pass: Pass): boolean => {
    const inner = frameOf(frame, node, loop, pass);
    settle(inner);
    if (isAtWork(pass)) return true;
    const result = (loop.results[pass.index] = resultOf(inner, node, pass));
    loop.tally = { ...loop.tally, [result.status]: loop.tally[result.status] + 1 };
    loop.failedAtOnce = result.status === 'failed' && loop.failedAtOnce !== null ? loop.failedAtOnce + 1 : null;
    noteTally(frame, node, loop, pass.index);
    return false;
  };
  loop.passes = loop.passes.filter(goesOn);
  for (;;) {
    while (loop.passes.length < parallel && loop.begun < loop.todo.length && !isHopeless()) {
      const pass = beginPass(frame, node, loop, loop.todo[loop.begun++] as number);
      if (goesOn(pass)) loop.passes.push(pass);
    }
    if (loop.passes.length > 0) return;
    if (loop.tally.failed === 0) return endLoop(frame, node, loop);
    if (isHopeless() || loop.round >= retries) break;
    beginRound(loop, loop.round + 1);
  }
  if (isHopeless() || loop.tally.done === 0 || on_failure === 'stop') return fail(frame, node, reportOf(loop));
  if (on_failure === 'continue') return endLoop(frame, node, loop);
  request(frame, node, {
    type: 'ask',
    question: `${node.name}: ${reportOf(loop)}`,
    options: Object.values(LOOP_CHOICES),
  });
}

/** Takes the person's word on the items that failed. */
export function decideOnFailures(frame: Frame, node: For, loop: Loop, choice: Value | undefined): void {
  if (choice === LOOP_CHOICES.retry) beginLoop(frame, node);
  else if (choice === LOOP_CHOICES.skip) endLoop(frame, node, loop);
  else fail(frame, node, reportOf(loop));
}
