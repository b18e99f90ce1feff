import { readRefusal } from '../classify.ts';
import { jsonWithList, memoize, positive } from '../json.ts';
import { dataUrl, type Outgoing, type Picture } from '../pictures.ts';
import { refusalOf } from '../refusal.ts';
import { argumentsText, functionTools, portableName } from '../tools.ts';
import type { AssistantMessage, ModelRequest, TokenUsage } from '../types.ts';
import { addCallDelta, type CallDelta, type StreamedCall } from './chat-calls.ts';
import { readEvents } from './events.ts';
import { ownState, tokenUsage, type Draft, type Target, type Wire, type WireRequest } from './wire.ts';

export interface WireAssistant {
  role: 'assistant';
  content: string | null;
  tool_calls?: {
    id: string;
    type: 'function';
    function: { name: string; arguments: string };
    extra_content?: unknown;
  }[];
  reasoning_content?: string;
  reasoning_details?: ReasoningDetail[];
}

/** Where one provider's Chat Completions differ from the rest. */
export interface ChatQuirks {
  fields?(request: ModelRequest): object;
  assistant?(message: WireAssistant): void;
}

interface ReasoningDetail {
  type?: string;
  index?: number;
  text?: string;
  summary?: string;
  signature?: string | null;
}

interface State {
  content?: string;
  details?: ReasoningDetail[];
  /** By position of the tool call. */
  extras?: unknown[];
}

interface Delta {
  content?: string | { type?: string; text?: string }[] | null;
  refusal?: string | null;
  reasoning?: string | null;
  reasoning_content?: string | null;
  reasoning_details?: ReasoningDetail[] | null;
  tool_calls?: CallDelta[] | null;
  extra_content?: unknown;
}

interface Usage {
  prompt_tokens?: number;
  completion_tokens?: number;
  total_tokens?: number;
  prompt_tokens_details?: { cached_tokens?: number; cache_write_tokens?: number } | null;
  prompt_cache_hit_tokens?: number;
  cost?: unknown;
  is_byok?: boolean;
  cost_details?: { upstream_inference_cost?: number | null };
}

interface Chunk {
  choices?: { delta?: Delta; message?: Delta; finish_reason?: string | null; error?: unknown }[] | null;
  usage?: Usage | null;
}

function readUsage(usage: Usage): TokenUsage {
  const { prompt_tokens: input = 0, completion_tokens: output = 0, total_tokens: total = 0, cost } = usage;
  const cache = usage.prompt_tokens_details;
  const cacheRead = cache?.cached_tokens ?? usage.prompt_cache_hit_tokens;
  // Gemini counts thinking in the total only.
  const tokens = tokenUsage(input, Math.max(output, total - input), cacheRead, cache?.cache_write_tokens);
  if (typeof cost !== 'number' || cost < 0) return tokens;
  // With the user's own key behind OpenRouter, `cost` is only OpenRouter's fee.
  const upstream = usage.is_byok ? positive(usage.cost_details?.upstream_inference_cost) : 0;
  return { ...tokens, costUsd: cost + (upstream ?? 0) };
}

/** Joins the fragments of one block of thinking. Its signature comes last, and encrypted blocks come whole. */
function addDetail(details: ReasoningDetail[], detail: ReasoningDetail): void {
  const last = details.at(-1);
  const field = ({ 'reasoning.text': 'text', 'reasoning.summary': 'summary' } as const)[detail.type as string];
  if (!field || !last || last.type !== detail.type || last.index !== detail.index || last.signature) {
    details.push(detail);
    return;
  }
  const stated = Object.entries(detail).filter(([, value]) => value);
  Object.assign(last, Object.fromEntries(stated), { [field]: (last[field] ?? '') + (detail[field] ?? '') });
}

function addDelta(draft: Draft, state: State, delta: Delta): void {
  draft.add('reasoning', delta.reasoning_content || delta.reasoning);
  if (typeof delta.reasoning_content === 'string') state.content = (state.content ?? '') + delta.reasoning_content;
  for (const detail of delta.reasoning_details ?? []) addDetail((state.details ??= []), detail);
  if (Array.isArray(delta.content)) for (const part of delta.content) draft.add('text', part.text);
  else draft.add('text', delta.content || delta.refusal);
  for (const call of delta.tool_calls ?? []) addCallDelta(draft.calls, call);
  if (delta.extra_content) state.extras = [delta.extra_content];
}

const userMessage = (text: string, images: Picture[]) =>
  JSON.stringify({
    role: 'user',
    content: [
      ...(text ? [{ type: 'text', text }] : []),
      ...images.map((image) => ({ type: 'image_url', image_url: { url: dataUrl(image) } })),
    ],
  });

/** OpenAI's Chat Completions, as the many servers that copy it speak it. */
export function chatWire(target: Target, quirks: ChatQuirks = {}): Wire {
  const { server } = target;
  let limitField = 'max_tokens';
  let asksForUsage = true;
  // Hosted models refuse a forced call while they think.
  let forcesCalls = server.provider.local || (server.isOwn && server.isLoopback);

  function assistant(message: AssistantMessage): WireAssistant {
    const state = ownState<State>(message, target);
    const wire: WireAssistant = { role: 'assistant', content: message.content, reasoning_details: state?.details };
    wire.reasoning_content = state?.content;
    if (message.toolCalls.length > 0) {
      wire.content ||= null;
      wire.tool_calls = message.toolCalls.map((call, position) => ({
        id: call.id,
        type: 'function',
        function: { name: portableName(call.name), arguments: argumentsText(call) },
        extra_content: state?.extras?.[position] ?? undefined,
      }));
    }
    quirks.assistant?.(wire);
    return wire;
  }

  const serialise = memoize((message: Outgoing) => {
    if (message.role === 'assistant') return JSON.stringify(assistant(message));
    if (message.role === 'user' && message.images) return userMessage(message.content.toWellFormed(), message.images);
    const tool_call_id = message.role === 'tool' ? message.toolCallId : undefined;
    return JSON.stringify({ role: message.role, tool_call_id, content: message.content.toWellFormed() });
  });

  /** A tool message takes no pictures, and nothing may come between a turn's results, so they follow the last one. */
  function history(messages: readonly Outgoing[]): string[] {
    let results: Outgoing[] = [];
    return messages.flatMap((message, index) => {
      if (message.role === 'tool') results.push(message);
      if (messages[index + 1]?.role === 'tool') return serialise(message);
      const shown = results.flatMap(({ images }, position) =>
        images ? `${images.length} from result ${position + 1}` : [],
      );
      const images = results.flatMap(({ images }) => images ?? []);
      results = [];
      if (images.length === 0) return serialise(message);
      return [serialise(message), userMessage(`Pictures from the tool results above: ${shown.join(', ')}.`, images)];
    });
  }

  function body(request: WireRequest): string {
    const fields = {
      model: target.id,
      stream: true,
      stream_options: asksForUsage ? { include_usage: true } : undefined,
      [limitField]: request.maxOutputTokens,
      tools: functionTools(request.tools),
      tool_choice: forcesCalls && request.mustCallTool && request.tools.length > 0 ? 'required' : undefined,
      ...quirks.fields?.(request),
    };
    const system = request.system ? [JSON.stringify({ role: 'system', content: request.system })] : [];
    return jsonWithList(fields, 'messages', system.concat(history(request.messages)));
  }

  function readEnd(reason: string): Draft['end'] {
    if (/^(length|max_tokens|model_length)$/i.test(reason)) return 'cut-off';
    if (/content_filter|safety/i.test(reason)) return 'filtered';
    if (/error|abort|insufficient|malformed/i.test(reason)) throw refusalOf('interrupted', server);
    return 'complete';
  }

  return {
    async send(request, draft) {
      const state: State = {};
      const onChunk = ({ choices, usage }: Chunk) => {
        const choice = choices?.[0];
        if (usage?.prompt_tokens || usage?.completion_tokens) draft.usage = readUsage(usage);
        if (choice?.error) throw readRefusal(server, 200, choice.error);
        const delta = choice?.delta ?? choice?.message;
        if (delta) addDelta(draft, state, delta);
        if (choice?.finish_reason && draft.end !== 'cut-off') draft.end = readEnd(choice.finish_reason);
      };
      try {
        const call = { path: 'chat/completions', body: body(request), signal: request.signal };
        await server.send(call, (answer) => readEvents(server, answer, onChunk));
      } finally {
        const calls = (draft.calls as StreamedCall[]).filter((call) => call.name || call.arguments);
        const extras = calls.map((call, position) => call.extra ?? state.extras?.[position] ?? null);
        if (extras.some(Boolean)) state.extras = extras;
        draft.calls = calls;
        if (Object.keys(state).length > 0) draft.state = state;
      }
    },

    adapt({ code, detail }, { mustCallTool }) {
      if (code !== 'refused' && !detail.includes('tool_choice')) return false;
      if (limitField === 'max_tokens' && /use.{1,3}max_completion_tokens/i.test(detail))
        limitField = 'max_completion_tokens';
      else if (asksForUsage && detail.includes('stream_options')) asksForUsage = false;
      // A server here may be a gateway to a hosted model, whose words for this vary.
      else if (forcesCalls && mustCallTool) forcesCalls = false;
      else return false;
      return true;
    },
  };
}
