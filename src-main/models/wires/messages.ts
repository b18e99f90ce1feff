import Anthropic, { APIConnectionError, APIError } from '@anthropic-ai/sdk';
import type {
  BetaContentBlockParam as Block,
  BetaMessageDeltaUsage,
  BetaMessageParam,
  BetaRawMessageStreamEvent,
  BetaStopReason,
  BetaTool,
  MessageCreateParamsStreaming,
} from '@anthropic-ai/sdk/resources/beta/messages/messages';
import { readRefusal } from '../classify.ts';
import { memoize } from '../json.ts';
import type { Outgoing } from '../pictures.ts';
import { refusalOf } from '../refusal.ts';
import { argumentsObject, portableName, portableTool } from '../tools.ts';
import type { Message, ModelRequest, ToolCall } from '../types.ts';
import { ownState, tokenUsage, type Draft, type Target, type Wire } from './wire.ts';

const BINDING_BETA = { 'anthropic-beta': 'thinking-binding-controls-2026-08-01' };
const CACHE = { type: 'ephemeral' } as const;

const ENDS: Partial<Record<BetaStopReason, Draft['end']>> = {
  end_turn: 'complete',
  tool_use: 'complete',
  stop_sequence: 'complete',
  max_tokens: 'cut-off',
  model_context_window_exceeded: 'cut-off',
  refusal: 'filtered',
};

// Blank text blocks are refused.
const textBlocks = (text: string): Block[] => (text.trim() ? [{ type: 'text', text: text.toWellFormed() }] : []);

const toolUse = (call: ToolCall): Block => ({
  type: 'tool_use',
  id: portableName(call.id),
  name: portableName(call.name),
  input: argumentsObject(call),
});

function blocksOf(message: Outgoing, target: Target): Block[] {
  const images = (message.images ?? []).map(
    ({ mediaType, base64 }) =>
      ({ type: 'image', source: { type: 'base64', media_type: mediaType, data: base64 } }) as const,
  );
  if (message.role === 'user') return [...images, ...textBlocks(message.content)];
  if (message.role === 'assistant') {
    return ownState<Block[]>(message, target) ?? [...textBlocks(message.content), ...message.toolCalls.map(toolUse)];
  }
  const text = message.content.toWellFormed() || '(no output)';
  const content = images.length > 0 ? [{ type: 'text', text } as const, ...images] : text;
  return [{ type: 'tool_result', tool_use_id: portableName(message.toolCallId), content, is_error: message.isError }];
}

async function readStream(events: AsyncIterable<BetaRawMessageStreamEvent>, draft: Draft): Promise<void> {
  const blocks: Block[] = [];
  const calls = new Map<number, ToolCall>();
  const usage: Partial<BetaMessageDeltaUsage> = {};
  const count = (counted: object) =>
    Object.assign(usage, Object.fromEntries(Object.entries(counted).filter(([, value]) => value !== null)));

  for await (const event of events) {
    if (event.type === 'message_start') count(event.message.usage);
    else if (event.type === 'content_block_start') {
      const block = (blocks[event.index] = event.content_block as Block);
      if (block.type !== 'tool_use') continue;
      const call = { id: block.id, name: block.name, arguments: '' };
      calls.set(event.index, call);
      draft.calls.push(call);
    } else if (event.type === 'content_block_delta') {
      const [block, call, delta] = [blocks[event.index], calls.get(event.index), event.delta];
      if (call && delta.type === 'input_json_delta') call.arguments += delta.partial_json;
      else if (block?.type === 'thinking' && delta.type === 'signature_delta') block.signature = delta.signature;
      else if (block?.type === 'thinking' && delta.type === 'thinking_delta') {
        block.thinking += delta.thinking;
        draft.add('reasoning', delta.thinking);
      } else if (block?.type === 'text' && delta.type === 'text_delta') {
        block.text += delta.text;
        draft.add('text', delta.text);
      }
    } else if (event.type === 'message_delta' && event.delta.stop_reason) {
      count(event.usage);
      const [read, written] = [usage.cache_read_input_tokens ?? 0, usage.cache_creation_input_tokens ?? 0];
      // Anthropic's input count leaves out what the cache read and wrote.
      draft.usage = tokenUsage((usage.input_tokens ?? 0) + read + written, usage.output_tokens, read, written);
      draft.end = ENDS[event.delta.stop_reason];
      if (draft.end !== 'complete' || (!draft.calls.length && !draft.text.trim())) continue;
      if (!blocks.some(({ type }) => type.endsWith('thinking'))) continue;
      draft.state = blocks.flatMap((block, index) => {
        const call = calls.get(index);
        if (call) return [toolUse(call)];
        return block.type === 'text' ? textBlocks(block.text) : [block];
      });
    }
  }
}

/** Anthropic's Messages API. */
export function messagesWire(target: Target): Wire {
  const { server } = target;
  let dropsUnboundThinking = false;
  const blocks = memoize((message: Message) => blocksOf(message, target));

  /** Results of parallel calls must share one user turn. */
  function turns(messages: readonly Message[]): BetaMessageParam[] {
    const merged: { role: 'user' | 'assistant'; content: Block[] }[] = [];
    for (const message of messages) {
      const [role, content] = [message.role === 'assistant' ? 'assistant' : 'user', blocks(message)] as const;
      const last = merged.at(-1);
      if (last?.role === role) last.content.push(...content);
      else if (content.length > 0) merged.push({ role, content: [...content] });
    }
    return merged;
  }

  const params = (request: ModelRequest): MessageCreateParamsStreaming => ({
    model: target.id,
    stream: true,
    max_tokens: request.maxOutputTokens,
    // The first marker follows the conversation as it grows; the second is shared by sibling branches.
    cache_control: CACHE,
    system: request.system ? [{ type: 'text', text: request.system, cache_control: CACHE }] : undefined,
    tools: request.tools.map(portableTool).map(({ parameters, ...tool }) => ({
      ...tool,
      input_schema: parameters as BetaTool.InputSchema,
    })),
    messages: turns(request.messages),
    ...(dropsUnboundThinking && {
      thinking: { type: 'adaptive', block_binding: { prefix_mismatch_behavior: 'drop_block' } },
    }),
  });

  return {
    async send(request, draft) {
      const finished = Promise.withResolvers<undefined>();
      let exchange: Promise<unknown> | undefined;
      // Only the SDK's body goes out: its headers and address can come from ANTHROPIC_* variables.
      const fetch = (_url: unknown, init?: RequestInit) =>
        new Promise<Response>((resolve, reject) => {
          const headers = dropsUnboundThinking ? BINDING_BETA : undefined;
          exchange = server.send(
            { path: 'messages', body: init?.body as string, headers, signal: request.signal },
            (answer) => {
              if (answer.contentType.includes('html')) throw refusalOf('wrong-address', server);
              resolve(new Response(answer.body as unknown as BodyInit));
              return finished.promise;
            },
          );
          exchange.catch(reject);
        });
      const client = new Anthropic({
        apiKey: 'unused',
        baseURL: server.baseUrl,
        fetch,
        maxRetries: 0,
        logLevel: 'off',
        streamIdleTimeout: null,
        openTelemetry: false,
      });
      try {
        await readStream(await client.beta.messages.create(params(request)), draft);
        finished.resolve(undefined);
      } catch (error) {
        const inStream = error instanceof APIError && !(error instanceof APIConnectionError);
        finished.promise.catch(() => undefined);
        finished.reject(inStream ? readRefusal(server, 200, error.error) : error);
      }
      await (exchange ?? finished.promise);
    },

    adapt({ detail }) {
      if (dropsUnboundThinking || !detail.includes('bound to a different conversation')) return false;
      dropsUnboundThinking = true;
      return true;
    },
  };
}
