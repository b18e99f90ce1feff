import { basename } from 'node:path';
import { Problem } from '../../base/problem.ts';
import { command, name, PEOPLE, text } from '../command.ts';
import { attachments, limits } from './runs.ts';

export const chatCommands = {
  /** Resolves with the id of the conversation, which is a run. `runs.followUp` carries it on. */
  'chat.start': command(
    PEOPLE,
    { text: text.trim(), attachments: attachments.default([]), model: name.optional(), limits: limits.optional() },
    async ({ text: input, ...request }, runtime) => {
      const title = input || request.attachments.map((path) => basename(path)).join(', ');
      if (!title) throw new Problem('bad-input', 'Say what you need, or add a file.');
      const { startOwnRun } = await import('../../runs/own-runs.ts');
      return startOwnRun(await runtime.runs(), 'helper', { ...request, input, title }, runtime.preferences.limits());
    },
  ),

  'chat.get': command(PEOPLE, { id: name }, async ({ id }, { history }) => {
    if (history.row(id).skill !== '@helper') throw new Problem('not-a-conversation', 'This run is no conversation.');
    return (await import('../../runs/conversation.ts')).readConversation(history, id);
  }),
};
