import { infer } from '../embedded/host.ts';
import { checkModelFile, Shelf } from '../embedded/shelf.ts';
import { portableName } from '../tools.ts';
import type { Target, Wire } from './wire.ts';

/** To the process that runs a model on this computer. */
export function embeddedWire(target: Target): Wire {
  const { home, env, timing } = target.server;
  const shelf = new Shelf(home);
  return {
    async send({ system, messages, tools, mustCallTool, maxOutputTokens, signal }, draft) {
      const path = await shelf.pathOf(target.id);
      await checkModelFile(path);
      let noted: Promise<unknown> | undefined;
      const { calls, usage, cutOff } = await infer({
        path,
        ask: { system, messages, tools, mustCallTool, maxOutputTokens },
        env,
        signal,
        idleMs: timing.unloadAfter,
        onLoaded(tokens) {
          target.contextTokens = tokens;
          noted = shelf.noteContextTokens(path, tokens).catch(() => undefined);
        },
        onText: (text) => draft.add('text', text),
      });
      await noted;
      draft.calls = calls.map((call) => ({ ...call, name: call.name && portableName(call.name) }));
      draft.usage = usage;
      draft.end = cutOff ? 'cut-off' : 'complete';
    },
  };
}
