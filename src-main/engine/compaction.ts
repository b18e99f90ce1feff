import { clip } from '../base/text.ts';
import { type Message, ModelError } from '../models/types.ts';
import type { Branch } from './branch.ts';
import type { Conversation } from './conversation.ts';
import type { EventOf } from './events.ts';
import { requestReply } from './model-request.ts';
import { skillContent } from './task-text.ts';

const SYSTEM = `Below is the record of a task in progress. Write the notes needed to carry on without it: what has been done, \
the facts and figures found, the files written, what the person said, and what is left. Reply with the notes only.`;

const SMALLEST_RECORD = 1000;
/** In characters, for all of the person's messages but the last. The notes cover what is cut. */
const EARLIER_WORDS = 6000;

function describe(message: Message): string {
  if (message.role === 'user') return `Person: ${message.content}`;
  if (message.role === 'tool') return `Result of ${message.name}: ${message.content}`;
  return [message.content, ...message.toolCalls.map((call) => `Called ${call.name} ${call.arguments}`)]
    .join('\n')
    .trim();
}

/** Shortens the longest entries first, so that every step is still there. */
function fitted(entries: string[], length: number): string {
  let room = length;
  let share = length;
  for (const [index, size] of entries
    .map((entry) => entry.length)
    .sort((a, b) => a - b)
    .entries()) {
    share = Math.floor(room / (entries.length - index));
    if (size > share) break;
    room -= size;
  }
  return clip(entries.map((entry) => clip(entry, Math.max(share, 80))).join('\n'), length);
}

const recordOf = (messages: Message[], length: number): string => fitted(messages.map(describe), length);

export const isContextFull = (error: unknown): boolean => error instanceof ModelError && error.code === 'context-full';

/** Has the model sum up its own history, from as much of it as fits. */
export async function compact(
  branch: Branch,
  model: string,
  conversation: Conversation,
  key: string,
): Promise<EventOf<'context.compacted'>> {
  const { contextTokens = Infinity } = await branch.context.models.resolve(model);
  // Two characters for each token leaves half of the window free in English; the loop covers denser scripts.
  for (let length = 2 * Math.min(contextTokens, conversation.likelyTokens); ; length = Math.floor(length / 2)) {
    const content = recordOf(conversation.messages, length);
    const bytes = Buffer.byteLength(SYSTEM + content);
    const messages = [{ role: 'user' as const, content }];
    const prompt = { system: SYSTEM, tools: [], messages, mostTokens: bytes, likelyTokens: bytes >> 2, cutOffs: 0 };
    try {
      return await requestReply(branch, model, prompt, ({ message, usage }) => {
        const notes = clip(
          message.content.trim() || recordOf(conversation.messages.slice(1), length >> 2),
          length >> 1,
        );
        return branch.record({ type: 'context.compacted', key, notes, usage });
      });
    } catch (error) {
      if (!isContextFull(error) || length < SMALLEST_RECORD) throw error;
    }
  }
}

/** What replaces the history. The task, the loaded skills and the person's last message are kept whole. */
export function compactedOpening(branch: Branch, opening: string, notes: string, said: string[]): string {
  const earlier = said.slice(0, -1).map((text) => `The person said earlier: ${text}`);
  return [
    opening,
    ...[...branch.loadedSkills.values()].map(skillContent),
    `<progress>\nYour notes on the work so far. Carry on from here.\n${notes}\n</progress>`,
    ...(earlier.length > 0 ? [fitted(earlier, EARLIER_WORDS)] : []),
    ...said.slice(-1).map((text) => `The person added: ${text}`),
  ].join('\n\n');
}
