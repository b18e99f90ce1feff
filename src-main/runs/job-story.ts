import { extname } from 'node:path';
import { Problem } from '../base/problem.ts';
import { clip, oneLine } from '../base/text.ts';
import { ROOT } from '../engine/events.ts';
import { readConversation } from './conversation.ts';
import type { History } from './history.ts';

const TOLD_CALLS = 30;
const TOLD_MESSAGES = 20;
const NAMED_FILES = 10;

/** The form of last resort, for a model that plans none. */
function fieldsFor(files: string[]) {
  if (files.length === 0) return [{ name: 'request', type: 'text', description: 'What to work on', required: true }];
  const type = files.length === 1 && extname(files[0] ?? '') ? 'file' : 'folder';
  return [{ name: type, type, description: `The ${type} to work on`, required: true }];
}

/** A finished run, told so that a skill can be written to do the same again. It names files, and reads none. */
export async function storyOf(history: History, id: string) {
  const all = await readConversation(history, id);
  const done = all.filter(({ reply }) => reply?.status === 'completed').slice(-TOLD_MESSAGES);
  const result = done.at(-1)?.reply;
  if (!result) throw new Problem('no-result', 'Only a job that has finished can be saved as a skill.');

  const { title, skill } = history.row(id);
  const files = all.flatMap(({ attached }) => attached);
  const calls = history
    .eventsOf(id, ROOT, ['model.replied'])
    .flatMap(({ message }) => message.toolCalls.filter(({ name }) => name !== 'finish'))
    .slice(0, TOLD_CALLS);
  const { args } = history.last(id, ROOT, 'branch.started') ?? {};
  const story = [
    'This job went well once. The skill is to do the same again, with a form for whatever would differ next time.',
    !skill.startsWith('@') && `It used the skill ${skill}, with the fields ${oneLine(JSON.stringify(args), 1000)}.`,
    ...done.map(({ text }) => text && `The person said: ${clip(text, 2000)}`),
    files.length > 0 && `They attached: ${files.slice(0, NAMED_FILES).join(', ')}`,
    calls.length > 0 &&
      `The steps:\n${calls.map((call) => `- ${call.name} ${oneLine(call.arguments, 200)}`).join('\n')}`,
    `The result:\n${clip(result.text, 2000)}`,
  ];
  const wish = clip(all[0]?.text.trim() || title, 1000);
  return { wish, job: { story: story.filter(Boolean).join('\n\n'), inputs: fieldsFor(files) } };
}
