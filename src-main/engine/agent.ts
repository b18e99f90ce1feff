import { join } from 'node:path';
import { errorCode, Problem } from '../base/problem.ts';
import type { Skill } from '../library/types.ts';
import type { Branch } from './branch.ts';
import { compact, compactedOpening, isContextFull } from './compaction.ts';
import { connectorsOf } from './connections.ts';
import { Conversation } from './conversation.ts';
import type { EventOf, Result, ToolOutcome } from './events.ts';
import { stepOpening } from './flows/prompt-step.ts';
import { requestReply } from './model-request.ts';
import { taskMessage } from './task-text.ts';
import { Repetition } from './repetition.ts';
import type { Task } from './run-tree.ts';
import { UNSTATED_CONFIDENCE } from './tools/finish.ts';
import { callTool } from './tools/index.ts';

const CUT_OFF = 'Your reply was cut off at the length limit. Continue exactly where it stopped.';
const EMPTY = 'Your reply was empty. Carry on with the task, or call finish with the result.';
const REPEATING =
  '\n\nYou have done exactly this several times. Do something different, or finish and say what is wrong.';

async function chooseModel(branch: Branch): Promise<string> {
  const { models, model, modelChosenForRetry } = branch.context;
  const wanted = modelChosenForRetry && branch.view.attempt > 0 ? undefined : branch.skill.model;
  if (!wanted) return (await models.resolve(model)).ref;
  try {
    return (await models.resolve(wanted)).ref;
  } catch (error) {
    if (errorCode(error) !== 'no-model') throw error;
    const { ref } = await models.resolve(model);
    branch.record({ type: 'branch.noted', text: `This skill asks for ${wanted}, which is not set up. Using ${ref}.` });
    return ref;
  }
}

/** Why a call is not run: the model made it without knowing what has happened since. */
function reasonToSkip(branch: Branch, reply: EventOf<'model.replied'>, name: string, before: ToolOutcome[]) {
  if (reply.cutOff) return 'your reply was cut off at the length limit. Make the call again, in smaller pieces.';
  if (branch.remembered('person.said', String(Number(reply.key) + 1)).length > 0) return 'the person stopped the run.';
  const last = before.findLast((outcome) => outcome.result ?? outcome.answer?.decision === 'rejected');
  if (last) return last.result ? 'you had already finished.' : 'the person rejected an earlier step of this turn.';
  if (name !== 'ask_user' && before.some(({ answer }) => answer?.decision === 'answered')) {
    return "you called it before you had the person's answer. Call it again if it still fits.";
  }
  if ((name === 'finish' || name === 'answer') && before.some(({ error }) => error))
    return 'an earlier call of this turn failed. Look at it first.';
  return undefined;
}

async function settleCalls(branch: Branch, reply: EventOf<'model.replied'>): Promise<ToolOutcome[]> {
  const outcomes: ToolOutcome[] = [];
  // Only the outcomes that can hold a later call back, so that a turn of a thousand forks stays linear.
  const notable: ToolOutcome[] = [];
  for (const [index, call] of reply.message.toolCalls.entries()) {
    const key = `${reply.key}.${index}`;
    const outcome = await branch.step('tool.finished', key, async (): Promise<ToolOutcome> => {
      const reason = reasonToSkip(branch, reply, call.name, notable);
      return reason ? { text: `Not run: ${reason}`, error: true } : callTool(branch, key, call, { forModel: true });
    });
    if (outcome.loadedSkill) {
      const skill = branch.context.journal.pinned<Skill>(outcome.loadedSkill);
      branch.loadedSkills.set(skill.path, skill);
    }
    if (outcome.error ?? outcome.result ?? outcome.answer) notable.push(outcome);
    outcomes.push(outcome);
  }
  return outcomes;
}

async function askToGoOn(branch: Branch, turn: number, turns: number): Promise<void> {
  const { decision } = await branch.ask(`turns:${turn}`, {
    kind: 'limit',
    title: `Let “${branch.view.title}” go on?`,
    body: `It has taken ${turns} turns and has not finished. It may take up to ${branch.context.limits.maxTurns} more.`,
    labels: { approve: 'Go on', reject: 'Stop' },
  });
  if (decision !== 'approved') throw new Problem('turn-limit', `Stopped at its limit of ${turns} turns.`);
}

/** The agent loop. After a crash it runs again from the top, and recorded steps return at once. */
export async function runAgent(branch: Branch, task: Task): Promise<Result> {
  const { tree, context } = branch;
  const step = branch.promptStep;
  const prompted = await branch.step('branch.prompted', '', async () =>
    tree.preamble.pins(await connectorsOf(branch), step),
  );
  const { model } = await branch.step('model.chosen', String(branch.view.attempt), async () => ({
    model: await chooseModel(branch),
  }));
  const { text: opening, pictures } = step
    ? await stepOpening(branch, task)
    : { text: taskMessage(branch.skill, task, branch.parent && !branch.view.apart ? [] : context.attachments) };
  const conversation = new Conversation(tree.preamble.read(prompted), opening, pictures);
  const mustCallTool = step?.fields.length ? true : undefined;
  const repetition = new Repetition();
  const said: string[] = [];
  const restart = ({ notes }: { notes: string }) =>
    conversation.restart(compactedOpening(branch, opening, notes, said), pictures);

  async function askModel(turn: number): Promise<EventOf<'model.replied'>> {
    const key = String(turn);
    const request = () =>
      requestReply(branch, model, { ...conversation.prompt(turn), mustCallTool }, ({ cutOff, ...reply }) =>
        branch.record({ type: 'model.replied', key, ...reply, cutOff: cutOff || undefined }),
      );
    if (conversation.messages.length === 1) return request();
    const { contextTokens = Infinity } = await context.models.resolve(model);
    try {
      if (!conversation.isWorthCompacting(contextTokens)) return await request();
    } catch (error) {
      if (!isContextFull(error)) throw error;
    }
    restart(await compact(branch, model, conversation, key));
    return request();
  }

  let written = '';
  for (let turn = 0, turnsSinceSaid = 0; ; turn++, turnsSinceSaid++) {
    const key = String(turn);
    for (const { text } of branch.remembered('person.said', key)) {
      conversation.add({ role: 'user', content: text });
      said.push(text);
      repetition.reset();
      turnsSinceSaid = 0;
    }
    branch.remembered('context.compacted', key).forEach(restart);

    let [reply] = branch.remembered('model.replied', key);
    if (!reply) {
      if (repetition.certain)
        throw new Problem('repeating', 'Stopped, because the model kept repeating the same step.');
      if (turnsSinceSaid > 0 && turnsSinceSaid % context.limits.maxTurns === 0)
        await askToGoOn(branch, turn, turnsSinceSaid);
      reply = await askModel(turn);
    }
    const { message, cutOff } = reply;
    conversation.addReply(message, reply.usage);
    if (cutOff) conversation.cutOffs++;

    const outcomes = await settleCalls(branch, reply);
    repetition.add(message, outcomes);
    for (const [index, { id, name }] of message.toolCalls.entries()) {
      const { text, error = false, pictures } = outcomes[index] as ToolOutcome;
      const warning = index === outcomes.length - 1 && repetition.suspected ? REPEATING : '';
      conversation.add({
        role: 'tool',
        toolCallId: id,
        name,
        content: text + warning,
        isError: error,
        pictures: pictures?.map((file) => join(context.outputsFolder, file)),
      });
    }

    let result = outcomes.find((outcome) => outcome.result)?.result;
    written = outcomes.length > 0 ? '' : written + message.content;
    if (outcomes.length === 0) {
      if (cutOff || !written.trim()) conversation.add({ role: 'user', content: cutOff ? CUT_OFF : EMPTY });
      else result = { summary: written.trim(), confidence: UNSTATED_CONFIDENCE, artifacts: [] };
    }
    if (!result) continue;
    if (branch.remembered('person.said', String(turn + 1)).length === 0) return result;
    written = '';
  }
}
