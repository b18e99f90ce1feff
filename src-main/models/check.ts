import { refusalOf } from './refusal.ts';
import type { ProviderModel } from './model.ts';
import { ModelError, type ToolSpec } from './types.ts';

const TOOL: ToolSpec = {
  name: 'confirm_ready',
  description: 'Confirms that you are ready.',
  // Some providers refuse an object without properties.
  parameters: { type: 'object', properties: { note: { type: 'string', description: 'Optional.' } } },
};

/** The set-up check: a key can list models and still have no credit, and a model can chat and still lack tools. */
export async function proveToolUse(model: ProviderModel): Promise<void> {
  const { message, cutOff } = await model.complete({
    system: 'You act by calling tools.',
    messages: [{ role: 'user', content: `Call the ${TOOL.name} tool now.` }],
    tools: [TOOL],
    // Its grammar makes any embedded model able to call tools, so the check is that it loads and answers.
    ...(model.server.provider.id === 'embedded' && {
      mustCallTool: true,
      tools: [{ ...TOOL, parameters: { type: 'object', properties: {} } }],
    }),
    // Reasoning models think first, and that counts as output.
    maxOutputTokens: 4096,
    cacheKey: TOOL.name,
    signal: new AbortController().signal,
  });
  if (message.toolCalls.length > 0) return;
  if (!cutOff) throw refusalOf('no-tools', model.server);
  throw new ModelError(
    'no-tools',
    'This model ran out of room before it used a tool. Try again, or choose another model.',
  );
}
