import type { ChatHistoryItem } from 'node-llama-cpp';
import { argumentsText } from '../tools.ts';
import type { Message, ToolSpec } from '../types.ts';

// Tools are written as the Qwen and Hermes families were trained to see them. Others follow the instructions.
export const CALL = { open: '<tool_call>', close: '</tool_call>' };

export interface Ask {
  system: string;
  messages: readonly Message[];
  tools: readonly ToolSpec[];
  mustCallTool?: true;
  maxOutputTokens: number;
}

export const callText = (json: string): string => `${CALL.open}\n${json}\n${CALL.close}`;

function toolsText(tools: readonly ToolSpec[]): string {
  const signatures = tools.map(({ name, description, parameters: { $schema, ...parameters } }) =>
    JSON.stringify({ type: 'function', function: { name, description, parameters } }),
  );
  return [
    '# Tools',
    `You act by calling these functions:\n<tools>\n${signatures.join('\n')}\n</tools>`,
    `To call one, write its name and arguments as JSON, like this:\n${callText('{"name": <function-name>, "arguments": <args-json-object>}')}`,
  ].join('\n\n');
}

/** The conversation as plain turns, ending in the empty one that the model is to write. */
export function historyOf({ system, messages, tools }: Ask): ChatHistoryItem[] {
  const opening = [system, tools.length > 0 && toolsText(tools)].filter(Boolean).join('\n\n');
  const history: ChatHistoryItem[] = opening ? [{ type: 'system', text: opening }] : [];
  for (const message of messages) {
    if (message.role === 'assistant') {
      const calls = message.toolCalls.map((call) =>
        callText(`{"name": ${JSON.stringify(call.name)}, "arguments": ${argumentsText(call)}}`),
      );
      history.push({ type: 'model', response: [[message.content, ...calls].filter(Boolean).join('\n')] });
      continue;
    }
    const text = message.role === 'tool' ? `<tool_response>\n${message.content}\n</tool_response>` : message.content;
    const last = history.at(-1);
    if (last?.type === 'user') last.text += `\n${text}`;
    else history.push({ type: 'user', text });
  }
  return [...history, { type: 'model', response: [] }];
}
