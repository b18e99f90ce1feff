import { randomBytes } from 'node:crypto';
import { positive } from '../json.ts';
import type { Outgoing } from '../pictures.ts';
import type { Refusal } from '../refusal.ts';
import type { Server } from '../server.ts';
import { portableName } from '../tools.ts';
import type { AssistantMessage, ModelReply, ModelRequest, TokenUsage, ToolCall } from '../types.ts';

export interface Target {
  readonly server: Server;
  readonly id: string;
  readonly ref: string;
  contextTokens: number | undefined;
}

export interface WireRequest extends ModelRequest {
  messages: readonly Outgoing[];
}

/** One protocol, spoken to one model. */
export interface Wire {
  /** Streams the reply into the draft. */
  send(request: WireRequest, draft: Draft): Promise<void>;
  /** Changes later requests to suit the refusal. False where there is nothing to change. */
  adapt?(refusal: Refusal, request: ModelRequest): boolean;
}

/** The reasoning state of a message, if this model wrote it. */
export const ownState = <Data>(message: AssistantMessage, { ref }: Target): Data | undefined =>
  message.state?.origin === ref ? (message.state.data as Data) : undefined;

export const tokenUsage = (input: unknown, output: unknown, cacheRead?: unknown, cacheWrite?: unknown): TokenUsage => ({
  inputTokens: positive(input) ?? 0,
  outputTokens: positive(output) ?? 0,
  cacheReadTokens: positive(cacheRead) ?? 0,
  cacheWriteTokens: positive(cacheWrite) ?? 0,
});

/** A reply while it arrives. */
export class Draft {
  text = '';
  reasoning = '';
  calls: ToolCall[] = [];
  state: unknown;
  usage: TokenUsage | undefined;
  /** Unset until the server says why the reply ended: streams also end quietly when they break. */
  end: 'complete' | 'cut-off' | 'filtered' | undefined;
  readonly #request: ModelRequest;

  constructor(request: ModelRequest) {
    this.#request = request;
  }

  get started(): boolean {
    return this.text !== '' || this.reasoning !== '' || this.calls.length > 0;
  }

  add(kind: 'text' | 'reasoning', fragment: unknown): void {
    if (typeof fragment !== 'string' || !fragment) return;
    this[kind] += fragment;
    this.#request.onDelta?.(kind, fragment);
  }

  toReply(origin: string): ModelReply {
    const ids = new Set<string>(['']);
    const toolCalls = this.calls.map((call): ToolCall => {
      const id = ids.has(call.id) ? `call_${randomBytes(12).toString('hex')}` : call.id;
      ids.add(id);
      const offered = this.#request.tools.find(({ name }) => portableName(name) === call.name);
      return {
        id,
        name: offered?.name ?? (call.name || 'unnamed'),
        arguments: call.arguments.trim() ? call.arguments : '{}',
      };
    });
    const message: AssistantMessage = { role: 'assistant', content: this.text, toolCalls };
    if (this.reasoning) message.reasoning = this.reasoning;
    if (this.state) message.state = { origin, data: this.state };
    return { message, ...(this.usage && { usage: this.usage }), cutOff: this.end === 'cut-off' };
  }
}
