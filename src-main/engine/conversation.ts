import { PICTURE_TOKENS, picturesOf } from '../models/pictures.ts';
import type { AssistantMessage, Message, ToolSpec } from '../models/types.ts';
import type { Prompt } from './model-request.ts';
import type { Usage } from './usage.ts';

/** Covers the role markers and tool instructions that providers add. */
const FRAMING_TOKENS = { message: 16, prompt: 600 };

/** As shares of the context. */
const NEARLY_FULL = 0.85;
const WORTH_SAVING = 0.25;

function bytesOf(message: Message): number {
  const extra = message.role === 'assistant' ? JSON.stringify([message.toolCalls, message.state]) : '';
  return Buffer.byteLength(message.content) + Buffer.byteLength(extra) + FRAMING_TOKENS.message;
}

/** A branch's messages and their size. It only grows, so each request extends the last, until it is compacted. */
export class Conversation {
  messages: Message[] = [];
  cutOffs = 0;
  readonly #preamble: { system: string; tools: ToolSpec[]; bytes: number };
  /** The tokens that the provider has counted, and the bytes added since. No token is shorter than a byte. */
  #countedTokens = 0;
  #uncountedBytes = 0;
  #uncountedPictures = 0;
  #openingTokens = 0;

  constructor(preamble: { system: string; tools: ToolSpec[]; bytes: number }, opening: string, pictures?: string[]) {
    this.#preamble = preamble;
    this.restart(opening, pictures);
  }

  restart(opening: string, pictures?: string[]): void {
    this.messages = [];
    this.#countedTokens = 0;
    this.#uncountedPictures = 0;
    this.#uncountedBytes = this.#preamble.bytes + FRAMING_TOKENS.prompt;
    this.add({ role: 'user', content: opening, ...(pictures && { pictures }) });
    this.#openingTokens = this.likelyTokens;
  }

  add(message: Message): void {
    this.messages.push(message);
    this.#uncountedBytes += bytesOf(message);
    this.#uncountedPictures += picturesOf(message).length;
  }

  addReply(message: AssistantMessage, usage: Usage): void {
    // A reply reused from an earlier run counts no tokens.
    if (usage.inputTokens > 0) {
      this.#countedTokens = usage.inputTokens;
      this.#uncountedBytes = 0;
      this.#uncountedPictures = 0;
    }
    // Providers refuse a message with nothing in it.
    this.add(message.content.trim() || message.toolCalls.length ? message : { ...message, content: '(no reply)' });
  }

  get likelyTokens(): number {
    return this.#countedTokens + Math.ceil(this.#uncountedBytes / 4) + this.#uncountedPictures * PICTURE_TOKENS.likely;
  }

  /** Nearly full, and of history: compacting cannot shrink a long skill, only lose what little has happened since. */
  isWorthCompacting(contextTokens: number): boolean {
    const tokens = this.likelyTokens;
    return tokens > contextTokens * NEARLY_FULL && tokens - this.#openingTokens > contextTokens * WORTH_SAVING;
  }

  prompt(turn: number): Prompt {
    const { system, tools } = this.#preamble;
    const mostTokens = this.#countedTokens + this.#uncountedBytes + this.#uncountedPictures * PICTURE_TOKENS.most;
    const { likelyTokens, cutOffs } = this;
    return { system, tools, messages: [...this.messages], mostTokens, likelyTokens, cutOffs, turn };
  }
}
