import type {
  Response,
  ResponseCreateParamsStreaming,
  ResponseInputItem,
  ResponseOutputItem,
  ResponseStreamEvent,
} from 'openai/resources/responses/responses';
import { sha256 } from '../../base/text.ts';
import { readRefusal } from '../classify.ts';
import { jsonWithList, memoize } from '../json.ts';
import { dataUrl, type Outgoing } from '../pictures.ts';
import { argumentsText, portableName, portableTool } from '../tools.ts';
import type { Message, ModelRequest } from '../types.ts';
import { readEvents } from './events.ts';
import { ownState, tokenUsage, type Draft, type Target, type Wire } from './wire.ts';

function inputItems(message: Outgoing, target: Target): ResponseInputItem[] {
  const content = message.content.toWellFormed();
  // Unlike `auto`, `high` has a known most that it can cost.
  const images = message.images?.map(
    (image) => ({ type: 'input_image', detail: 'high', image_url: dataUrl(image) }) as const,
  );
  const parts = images ? [{ type: 'input_text', text: content } as const, ...images] : content;
  if (message.role === 'user') return [{ role: 'user', content: parts }];
  if (message.role === 'tool') {
    return [{ type: 'function_call_output', call_id: portableName(message.toolCallId), output: parts }];
  }
  const calls = message.toolCalls.map((call): ResponseInputItem => ({
    type: 'function_call',
    call_id: portableName(call.id),
    name: portableName(call.name),
    arguments: argumentsText(call),
  }));
  return (
    ownState<ResponseInputItem[]>(message, target) ?? (content ? [{ role: 'assistant', content }, ...calls] : calls)
  );
}

/** With nothing stored at OpenAI, reasoning can be replayed only encrypted, and only with the item that it led to. */
function replayable(items: ResponseOutputItem[]): ResponseOutputItem[] | undefined {
  const reasoning = items.filter((item) => item.type === 'reasoning');
  if (items.at(-1)?.type === 'reasoning' || reasoning.some((item) => !item.encrypted_content)) return undefined;
  return items.map((item) => (item.type === 'function_call' ? { ...item, arguments: argumentsText(item) } : item));
}

function finish(draft: Draft, { usage, status, incomplete_details }: Response, items: ResponseOutputItem[]): void {
  const cache = usage?.input_tokens_details;
  if (usage)
    draft.usage = tokenUsage(usage.input_tokens, usage.output_tokens, cache?.cached_tokens, cache?.cache_write_tokens);
  if (status === 'incomplete') draft.end = incomplete_details?.reason === 'content_filter' ? 'filtered' : 'cut-off';
  else [draft.end, draft.state] = ['complete', replayable(items)];
}

/** OpenAI's Responses API, without which its newer models refuse tools. */
export function responsesWire(target: Target): Wire {
  const { server } = target;
  let reasons = true;
  const serialise = memoize((message: Message) => inputItems(message, target).map((item) => JSON.stringify(item)));

  function body(request: ModelRequest): string {
    const fields = {
      model: target.id,
      stream: true,
      store: false,
      include: reasons ? ['reasoning.encrypted_content'] : undefined,
      max_output_tokens: Math.max(16, request.maxOutputTokens),
      prompt_cache_key: sha256(request.cacheKey),
      instructions: request.system || undefined,
      tools: request.tools.map((tool) => ({ type: 'function', strict: false, ...portableTool(tool) })),
    } satisfies ResponseCreateParamsStreaming;
    return jsonWithList(fields, 'input', request.messages.flatMap(serialise));
  }

  return {
    send(request, draft) {
      const items: ResponseOutputItem[] = [];
      const onEvent = (event: ResponseStreamEvent) => {
        switch (event.type) {
          case 'response.output_text.delta':
          case 'response.refusal.delta':
            return draft.add('text', event.delta);
          case 'response.reasoning_summary_text.delta':
            return draft.add('reasoning', event.delta);
          case 'response.output_item.done': {
            const { item } = event;
            items.push(item);
            if (item.type === 'function_call') draft.calls.push({ ...item, id: item.call_id });
            return;
          }
          case 'response.completed':
          case 'response.incomplete':
            return finish(draft, event.response, items);
          case 'response.failed':
            throw readRefusal(server, 200, event.response.error);
          case 'error':
            throw readRefusal(server, 200, event);
          default:
        }
      };
      const call = { path: 'responses', body: body(request), signal: request.signal };
      return server.send(call, (answer) => readEvents(server, answer, onEvent));
    },

    adapt({ detail }) {
      if (!reasons || !/encrypted content is not supported/i.test(detail)) return false;
      reasons = false;
      return true;
    },
  };
}
