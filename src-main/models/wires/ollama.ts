import { Stream } from 'openai/core/streaming';
import { estimateTokens } from '../../base/text.ts';
import { readRefusal } from '../classify.ts';
import { jsonWithList, memoize } from '../json.ts';
import type { Outgoing } from '../pictures.ts';
import { refusalOf } from '../refusal.ts';
import { argumentsObject, functionTools, portableName } from '../tools.ts';
import type { Message } from '../types.ts';
import { ownState, tokenUsage, type Target, type Wire } from './wire.ts';

interface Chunk {
  error?: string;
  message?: {
    content?: string;
    thinking?: string;
    tool_calls?: { id?: string; function: { name: string; arguments?: object | null } }[];
  };
  done?: boolean;
  done_reason?: string;
  prompt_eval_count?: number;
  eval_count?: number;
}

function wireMessage(message: Outgoing, target: Target): object {
  const { role, content } = message;
  const images = message.images?.map(({ base64 }) => base64);
  if (role === 'user') return { role, content, images };
  if (role === 'tool')
    return { role, content, images, tool_name: portableName(message.name), tool_call_id: message.toolCallId };
  const tool_calls = message.toolCalls.map((call) => ({
    id: call.id,
    function: { name: portableName(call.name), arguments: argumentsObject(call) },
  }));
  return { role, content, thinking: ownState<string>(message, target), tool_calls };
}

/** Ollama's own API. Its OpenAI-style one cannot size the context, and silently drops the oldest messages. */
export function ollamaWire(target: Target, usualContextTokens: number): Wire {
  const { server } = target;
  const serialise = memoize((message: Message) => JSON.stringify(wireMessage(message, target)));
  return {
    async send(request, draft) {
      const num_ctx = target.contextTokens ?? usualContextTokens;
      const fields = {
        model: target.id,
        stream: true,
        truncate: false,
        shift: false,
        options: { num_ctx, num_predict: request.maxOutputTokens },
        tools: functionTools(request.tools),
      };
      const system = JSON.stringify({ role: 'system', content: request.system });
      const body = jsonWithList(fields, 'messages', [system, ...request.messages.map(serialise)]);
      // Older versions ignore `truncate`.
      const images = request.messages.flatMap((message) => message.images ?? []);
      const imageCharacters = images.reduce((sum, { base64 }) => sum + base64.length, 0);
      if (estimateTokens(body) - imageCharacters / 4 > num_ctx) throw refusalOf('context-full', server);

      await server.send({ path: '../api/chat', body, signal: request.signal }, async (answer) => {
        const lines = new Response(answer.body as unknown as BodyInit).body as ReadableStream;
        for await (const chunk of Stream.fromReadableStream<Chunk>(lines, new AbortController())) {
          if (chunk.error) throw readRefusal(server, 200, chunk);
          draft.add('reasoning', chunk.message?.thinking);
          draft.add('text', chunk.message?.content);
          for (const { id = '', function: called } of chunk.message?.tool_calls ?? []) {
            draft.calls.push({ id, name: called.name, arguments: JSON.stringify(called.arguments ?? {}) });
          }
          if (!chunk.done) continue;
          draft.end = chunk.done_reason === 'length' ? 'cut-off' : 'complete';
          draft.usage = tokenUsage(chunk.prompt_eval_count, chunk.eval_count);
          draft.state = draft.reasoning;
        }
      });
    },
  };
}
