import { fitFields } from '../../../../flow/answers.ts';
import type { Value, Variables } from '../../../../flow/format.ts';
import { codeAfter, layoutOf, reachableFrom } from '../../../../flow/graph.ts';
import { advance, type FlowState, pendingEffects } from '../../../../flow/interpreter.ts';
import type { Effect, FlowEvent } from '../../../../flow/protocol.ts';
import { asText, isRecord, StepFault } from '../../../../flow/templates.ts';
import { inputsOf } from '../../../../flow/variables.ts';
import { TaskLog } from './log.ts';
import type { Package } from './package.ts';
import { Refusal } from './refusal.ts';
import {
  type Address,
  commandFor,
  completedText,
  type Exit,
  exitText,
  fieldsOf,
  framed,
  nextCommand,
  stepIdOf,
  unfilledIn,
} from './speech.ts';
import { located, runCode, saveTable } from './work.ts';

/** For standard output, and for standard error where the call has failed. */
interface Said {
  text?: string;
  fault?: string;
}

const isExit = (effect: Effect): effect is Exit => effect.type === 'prompt' || effect.type === 'ask';

function refusingFaults<Result>(work: () => Result): Result {
  try {
    return work();
  } catch (fault) {
    throw fault instanceof StepFault ? new Refusal('ValueError', fault.message) : fault;
  }
}

/** One run of an exported flow, which an outside agent moves on by one prompt with each call. */
export class Task {
  readonly #package: Package;
  readonly #address: Address;
  readonly #log: TaskLog;
  #state: FlowState | undefined;
  #cwd = process.cwd();
  #answered: Exit | undefined;

  constructor(exported: Package, taskId: string) {
    this.#package = exported;
    this.#address = { script: exported.script, taskId };
    this.#log = new TaskLog(exported, taskId);
    for (const entry of this.#log.entries) {
      if (!('event' in entry)) continue;
      this.#state = advance(exported.flow, this.#state, entry.event).state;
      this.#cwd = entry.cwd ?? this.#cwd;
    }
    const idleSeconds = (Date.now() - (this.#log.entries.at(-1)?.at ?? Infinity)) / 1000;
    if (idleSeconds > exported.idleSeconds && this.#state?.outcome?.status !== 'completed') {
      const advice = 'Nothing was run. Start again with a new task id.';
      throw new Refusal(
        'TaskExpired',
        `The task ${taskId} has expired, after ${exported.idleSeconds} seconds without a step. ${advice}`,
      );
    }
  }

  /** Does all that needs no agent. */
  async carryOn({ repeats = false } = {}): Promise<void> {
    if (!this.#state && inputsOf(this.#package.flow).length === 0) this.#start({});
    for (let work; (work = this.#pending.find((effect) => !isExit(effect)));) {
      if (work.type === 'table') this.#apply(await saveTable(work, this.#cwd));
      if (work.type !== 'code') continue;
      const last = this.#log.entries.at(-1);
      if (last && 'began' in last && !repeats && !work.config.repeatable) {
        const advice = `If no other call is at work, and the person agrees, run it again: ${commandFor(this.#address, '--retry')}`;
        throw new Refusal('StepInterrupted', `“${work.title}” began and has not ended. ${advice}`);
      }
      this.#log.add({ at: Date.now(), began: work.key });
      this.#apply(runCode(work, this.#package.script, this.#cwd));
    }
  }

  async retry(): Promise<void> {
    if (this.#state?.outcome && this.#state.outcome.status !== 'completed') this.#apply({ type: 'retried' });
    await this.carryOn({ repeats: true });
  }

  async enter(stepId: string, params: Value, turn: string | undefined): Promise<void> {
    // A new task that is entered at its first step must not have run that step already.
    if (this.#state || !this.#firstSteps.includes(stepId)) await this.carryOn();
    const exit = this.#exit;
    const expected = exit ? [stepIdOf(exit)] : this.#state ? [] : this.#firstSteps;
    if (!expected.includes(stepId) || (turn !== undefined && Number(turn) !== this.#turn)) {
      const cause = expected.includes(stepId)
        ? 'That command has been used already.'
        : `It is not the turn of the step ${stepId}.`;
      const now = expected[0] === undefined ? 'The task has ended.' : `The task waits at ${expected[0]}.`;
      throw new Refusal('StepOutOfOrder', `${cause} ${now} To see where it stands: ${commandFor(this.#address)}`);
    }
    const unfilled = unfilledIn(params).join(', ');
    if (unfilled) throw new Refusal('ValueError', `Put your own value in place of the angle brackets: ${unfilled}.`);
    if (exit) this.#answer(exit, params);
    else this.#start(params);
    await this.carryOn();
  }

  /** Only a last prompt can be closed, so this is no way round a step. */
  async finalize(): Promise<void> {
    const exit = this.#exit;
    if (this.#state?.outcome) return;
    if (!exit || !this.#isLast(exit)) {
      throw new Refusal('StepOutOfOrder', `The task has steps left. To see the next: ${commandFor(this.#address)}`);
    }
    this.#answer(exit, {});
    await this.carryOn();
  }

  status(): Said {
    const { status = this.#state ? 'waiting' : 'new' } = this.#state?.outcome ?? {};
    return { text: JSON.stringify({ ...this.#state?.outcome, status, step: this.#exit?.title }) };
  }

  tell(): Said {
    const address = this.#address;
    const [exit, outcome] = [this.#exit, this.#state?.outcome];
    if (outcome?.status === 'completed') return { text: completedText(address, outcome) };
    if (outcome)
      return {
        fault: `TaskFailed: ${outcome.message}\nIf the person wishes to try again: ${commandFor(address, '--retry')}`,
      };
    if (!exit) {
      const next = nextCommand(address, this.#firstSteps[0] ?? '', this.#turn, inputsOf(this.#package.flow));
      return {
        text: framed(address, 'Work out the inputs from what the person asked. Ask them for any that you lack.', next),
      };
    }
    const total = exit.loop && this.#state?.steps[exit.loop]?.loop?.tally.total;
    const place = total ? `This is item ${(exit.index ?? 0) + 1} of ${total}: ${exit.label}` : undefined;
    const next = this.#isLast(exit)
      ? `When that is done, run:\n\n${commandFor(address, '--finalize')}`
      : nextCommand(address, stepIdOf(exit), this.#turn, fieldsOf(exit));
    const isRefused =
      exit.type === 'prompt' && exit.node === this.#answered?.node && exit.index === this.#answered.index;
    const fault =
      isRefused && exit.correction && !exit.correction.prompt ? `ValueError: ${exit.correction.error}` : undefined;
    return { text: framed(address, exitText(exit, place), next), fault };
  }

  get #pending(): Effect[] {
    return this.#state && !this.#state.outcome ? pendingEffects(this.#state) : [];
  }

  /** Of prompts that could be answered at once, the agent is shown one. */
  get #exit(): Exit | undefined {
    return this.#pending.find(isExit);
  }

  get #turn(): number {
    return this.#log.entries.length;
  }

  /** A flow that begins with code can be entered there. */
  get #firstSteps(): string[] {
    const { flow } = this.#package;
    const start = flow.nodes.find(({ type }) => type === 'start')?.id ?? '';
    return [start, ...codeAfter(flow, start).map(({ id }) => id)];
  }

  #isLast(exit: Exit): boolean {
    const { flow } = this.#package;
    const { byId, retries } = layoutOf(flow);
    const needsAgent = (id: string) =>
      retries.has(id) || (id !== exit.node && ['llm', 'ask', 'for'].includes(byId.get(id)?.type ?? ''));
    const isAlone = !exit.loop && this.#pending.length === 1 && fieldsOf(exit).length === 0;
    return isAlone && ![...reachableFrom(flow, [exit.node])].some(needsAgent);
  }

  #start(params: Value): void {
    const fields = inputsOf(this.#package.flow);
    const loose = fields.map(({ name }) => ({ name, type: 'string' as const, required: false }));
    // Only for the names: the interpreter checks the values.
    refusingFaults(() =>
      fitFields(isRecord(params) ? Object.fromEntries(Object.keys(params).map((name) => [name, null])) : params, loose),
    );
    const given = params as Variables;
    const inputs = Object.fromEntries(
      fields.map((field) => [field.name, located(field, given[field.name] ?? field.default ?? null, this.#cwd)]),
    );
    refusingFaults(() => this.#apply({ type: 'started', taskId: this.#address.taskId, inputs }));
  }

  #answer(exit: Exit, params: Value): void {
    let value = params;
    if (exit.type === 'ask') {
      const { decision, answer, comment } = refusingFaults(() => fitFields(params, fieldsOf(exit)));
      value = { approved: decision !== 'reject', text: answer ?? comment ?? '' };
    } else if (exit.fields.length === 0) value = isRecord(params) ? asText(params.text ?? null) : '';
    this.#answered = exit;
    this.#apply({ type: 'done', key: exit.key, value });
  }

  #apply(event: FlowEvent): void {
    const { state } = advance(this.#package.flow, this.#state, event);
    this.#log.add({ at: Date.now(), event, cwd: this.#state ? undefined : this.#cwd });
    this.#state = state;
  }
}
