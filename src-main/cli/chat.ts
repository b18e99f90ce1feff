import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import type { Answer, Draft, InboxRequest } from '../api/types.ts';
import { Problem, toFailure } from '../base/problem.ts';
import { ROOT } from '../engine/events.ts';
import { formatSpending } from '../engine/usage.ts';
import type { Offer, Reply } from '../runs/conversation.ts';
import { type Output, printable, type Session, tell } from './action.ts';
import { attend, reportRun } from './follow.ts';
import { describeChanges } from './format.ts';

export interface ChatOptions {
  attach?: string[];
  continue?: string;
  model?: string;
  json?: boolean;
}

type NextLine = () => Promise<string | undefined>;

const WELCOME = `Say what you need. I can run a skill, do a job, help to create or improve a skill, or explain Skillbook.
/attach <path> adds a file to your next message. /exit ends.`;

async function typedLine(): Promise<string | undefined> {
  const { input } = await import('@inquirer/prompts');
  return input({ message: 'You' }, { output: process.stderr }).catch((error: unknown) => {
    if (error instanceof Error && error.name === 'ExitPromptError') return undefined;
    throw error;
  });
}

function pipedLines(): NextLine {
  const lines = createInterface({ input: process.stdin, crlfDelay: Infinity })[Symbol.asyncIterator]();
  return async function next(): Promise<string | undefined> {
    const line = (await lines.next()).value as string | undefined;
    return line?.trim() === '' ? next() : line;
  };
}

/** As a terminal writes a file that is dropped on it. */
function pathIn(typed: string): string {
  const path =
    /^(['"])(.*)\1$/.exec(typed)?.[2] ?? (process.platform === 'win32' ? typed : typed.replace(/\\(.)/g, '$1'));
  return resolve(path.replace(/^~(?=\/|$)/, homedir));
}

/** A model's words, in a command that the person may paste into any shell. */
const quoted = (text: string) => `"${text.replace(/[^\p{L}\p{N}\p{M}.,:/()+=?，。、-]+/gu, ' ').trim()}"`;

const describeOffer = (offer: Offer) =>
  offer.offer === 'create'
    ? `To create that skill: skillbook create -- ${quoted(offer.description)}`
    : `To improve it: skillbook optimize --wish=${quoted(offer.description)} -- ${quoted(offer.skill)}`;

/** Prints a reply as it is written, and what is left of it once it is whole. */
function replyPrinter(workspace: string) {
  let shown = { turn: -1, text: '' };
  let finished = false;
  const endLine = () => shown.text && process.stdout.write('\n');
  return {
    stream({ branch, turn, text }: Draft) {
      if (branch !== ROOT || finished) return;
      if (turn !== shown.turn || !text.startsWith(shown.text)) {
        endLine();
        shown = { turn, text: '' };
      }
      process.stdout.write(printable(text.slice(shown.text.length)));
      shown.text = text;
    },
    finish({ status, text, files, offers }: Reply) {
      if (finished) return;
      finished = true;
      endLine();
      if (status !== 'completed') return tell(text);
      const unsaid = text === shown.text.trim() ? [] : [text];
      const lines = [...unsaid, ...files.map(({ path }) => join(workspace, path)), ...offers.map(describeOffer)];
      console.log(printable([...lines, ''].join('\n')));
    },
  };
}

async function awaitReply(
  session: Session,
  id: string,
  index: number,
  nextLine: NextLine,
  asJson: boolean,
): Promise<void> {
  const { runtime, invoke, interactive } = session;
  const runs = await runtime.runs();
  const decided = runtime.history.detail(id).changes?.setId;
  const printer = replyPrinter(runtime.history.workspace(id).root);
  const onDraft = (runId: string, draft: Draft) => runId === id && printer.stream(draft);
  async function showReply(): Promise<void> {
    const reply = (await invoke('chat.get', { id })).at(index)?.reply;
    if (reply && !asJson) printer.finish(reply);
  }
  // A piped line may be words for a question, but never allows anything: it was written before the request was seen.
  async function answer({ kind, secret }: InboxRequest): Promise<Answer | undefined> {
    const text = (kind === 'text' || kind === 'choice') && !secret ? await nextLine() : undefined;
    return text === undefined ? undefined : { decision: 'answered', text };
  }

  if (!asJson) runs.on('draft', onDraft);
  try {
    await attend(session, id, { quiet: true, beforeRequest: showReply, answer: interactive ? undefined : answer });
  } finally {
    runs.off('draft', onDraft);
  }
  await showReply();
  if (runtime.history.detail(id).changes?.setId !== decided)
    tell(describeChanges(await invoke('changes.status', { id })));
}

export async function chat(session: Session, first: string, options: ChatOptions): Promise<Output> {
  const { invoke, runtime, interactive } = session;
  let id = options.continue;
  let said = id ? (await invoke('chat.get', { id })).length : 0;
  if (!id) await (await runtime.models()).resolve(options.model);
  // With a message and no terminal there is one exchange, so that an input left open cannot hold it up.
  const nextLine: NextLine = interactive ? typedLine : first ? async () => undefined : pipedLines();
  let attachments = (options.attach ?? []).map((path) => resolve(path));
  if (interactive && !first) tell(WELCOME);

  for (let line = first || (await nextLine()); line !== undefined; line = await nextLine()) {
    const text = line.trim();
    const path = /^\/attach\s+(.+)/.exec(text)?.[1];
    if (path) attachments.push(pathIn(path));
    if (text === '/exit') break;
    if (path || !text) continue;
    try {
      if (id) await invoke('runs.followUp', { id, text, attachments });
      else id = await invoke('chat.start', { text, attachments, model: options.model });
    } catch (error) {
      if (!interactive) throw error;
      tell(toFailure(error).message);
      continue;
    } finally {
      attachments = [];
    }
    await awaitReply(session, id, said++, nextLine, options.json === true);
    const { status } = runtime.history.summary(id);
    if (status === 'interrupted' || (!interactive && status !== 'completed')) break;
  }
  if (!interactive) process.stdin.destroy();

  if (!id && !interactive)
    throw new Problem('usage', 'There is no message. Give one as an argument, or pipe lines in.');
  if (!id) return { json: { messages: [] }, text: '' };
  const { json } = await reportRun(session, id);
  if (!options.json) tell(`${formatSpending(json.usage)}. Carry on with: skillbook chat --continue ${id}`);
  return {
    json: { ...json, messages: await invoke('chat.get', { id }) },
    text: '',
    failed: json.status !== 'completed',
  };
}
