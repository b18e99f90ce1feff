import { estimateTokens } from '../base/text.ts';
import { costOf } from '../models/index.ts';
import { type Model, ModelError, type ModelReply, type ModelRequest, type TokenUsage } from '../models/types.ts';
import type { Branch } from './branch.ts';
import type { Need } from './budget.ts';
import { pausesRun } from './outages.ts';
import type { Usage } from './usage.ts';

const OUTPUT_TOKENS = { least: 4096, usual: 16_384, most: 65_536 };
/** So that about this many replies can be reserved at once. */
const PARALLEL_REPLIES = 8;
const BROKEN_STREAM_TRIES = 3;

export interface Prompt extends Pick<ModelRequest, 'system' | 'messages' | 'tools' | 'mustCallTool'> {
  /** The prompt's size in tokens: a firm upper bound, and a likely figure. */
  mostTokens: number;
  likelyTokens: number;
  /** How many of the branch's replies have been cut off. Each doubles the room for the next. */
  cutOffs: number;
  /** Where given, the reply is shown as it is written. */
  turn?: number;
}

export interface Reply extends Omit<ModelReply, 'usage'> {
  usage: Usage;
  durationMs: number;
}

function needOf(branch: Branch, model: Model, { mostTokens, cutOffs }: Prompt): Need {
  const price = model.price(mostTokens);
  const affordable = branch.tree.budget.tokensFor(1 / PARALLEL_REPLIES, price);
  const first = Math.max(OUTPUT_TOKENS.least, Math.min(OUTPUT_TOKENS.usual, affordable));
  const most = Math.min(OUTPUT_TOKENS.most, model.maxOutputTokens ?? Infinity);
  return { price, inputTokens: mostTokens, outputTokens: Math.min(first * 2 ** cutOffs, most) };
}

function usageOf(model: Model, prompt: Prompt, reported: TokenUsage | undefined, written: () => string): Usage {
  const tokens = reported ?? {
    inputTokens: prompt.likelyTokens,
    outputTokens: estimateTokens(written()),
    cacheReadTokens: 0,
    cacheWriteTokens: 0,
  };
  const price = model.price(tokens.inputTokens);
  return {
    inputTokens: tokens.inputTokens,
    outputTokens: tokens.outputTokens,
    totalTokens: tokens.inputTokens + tokens.outputTokens,
    cacheReadTokens: tokens.cacheReadTokens,
    costUsd: costOf(tokens, price),
    estimated: !reported || (price.source === 'assumed' && reported.costUsd === undefined),
    requests: 1,
  };
}

async function send(branch: Branch, model: Model, prompt: Prompt, maxOutputTokens: number): Promise<Reply> {
  const { system, messages, tools, mustCallTool, turn } = prompt;
  const { signal, context } = branch;
  const draft = { branch: branch.id, turn: turn ?? 0, text: '', reasoning: '' };
  const onDelta: ModelRequest['onDelta'] = (kind, text) => {
    draft[kind] += text;
    if (turn !== undefined) context.onDraft(draft);
  };
  let received: (() => string) | undefined;
  const onSend: ModelRequest['onSend'] = (read) => (received = read);
  const startedAt = performance.now();
  try {
    const request = {
      system,
      messages,
      tools,
      mustCallTool,
      maxOutputTokens,
      cacheKey: context.journal.runId,
      signal,
      onDelta,
      onSend,
    };
    const reply = await model.complete(request);
    const usage = usageOf(model, prompt, reply.usage, () => JSON.stringify(reply.message));
    return { ...reply, usage, durationMs: Math.round(performance.now() - startedAt) };
  } catch (error) {
    const written = received?.() ?? '';
    const { code, usage } = error instanceof ModelError ? error : {};
    if (written || usage || code === 'interrupted' || (received && signal.aborted)) {
      branch.record({ type: 'model.interrupted', usage: usageOf(model, prompt, usage, () => written) });
    }
    throw error;
  }
}

/**
 * One reply, within the run's budget, riding out what can be ridden out. `record` is called while the request's
 * reservation still stands, so that its cost is never absent from both the reservations and the journal.
 */
export async function requestReply<Recorded>(
  branch: Branch,
  modelRef: string,
  prompt: Prompt,
  record: (reply: Reply) => Recorded,
): Promise<Recorded> {
  const { tree, signal, context } = branch;
  for (let brokenStreams = 0; ;) {
    await branch.unpaused();
    // Commit first, so that a crash can never make a finished step happen again.
    await context.journal.committed();
    const model = await context.models.resolve(modelRef);
    const need = needOf(branch, model, prompt);
    await tree.budget.roomFor(need, signal);

    const attempt = async () => {
      signal.throwIfAborted();
      const reservation = tree.paused ? undefined : tree.budget.tryReserve(need);
      if (!reservation) return undefined;
      try {
        return { recorded: record(await send(branch, model, prompt, reservation.outputTokens)) };
      } finally {
        reservation.release();
      }
    };
    try {
      // Slots are held only while a request is out, never while waiting for room or for a person.
      const done = await tree.requestSlots.use(signal, () => model.withSlot(signal, attempt));
      if (!done) continue;
      await tree.outages.end(modelRef);
      return done.recorded;
    } catch (error) {
      if (!(error instanceof ModelError && pausesRun(error))) throw error;
      if (error.code === 'interrupted' && ++brokenStreams % BROKEN_STREAM_TRIES !== 0) continue;
      await tree.outages.waitOut(modelRef, error, signal);
    }
  }
}
