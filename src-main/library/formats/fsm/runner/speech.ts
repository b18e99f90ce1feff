import type { Field, Value } from '../../../../flow/format.ts';
import type { Effect, Outcome } from '../../../../flow/protocol.ts';
import { promptText, schemaOf } from '../../../../flow/wording.ts';

// What an export prints for the agent that drives it.

export type Exit = Effect & { type: 'prompt' | 'ask' };

export interface Address {
  script: string;
  taskId: string;
}

const quoted = (word: string) =>
  /^[\w./:-]+$/.test(word) ? word : `'${word.replaceAll("'", process.platform === 'win32' ? "''" : `'\\''`)}'`;

export const commandFor = ({ script, taskId }: Address, ...rest: string[]): string =>
  ['node', quoted(script), '--task-id', quoted(taskId), ...rest].join(' ');

export const stepIdOf = (exit: Exit): string => (exit.type === 'prompt' && exit.entry) || exit.node;

/** What the agent passes on of the person's answer. */
export function fieldsOf(exit: Exit): Field[] {
  if (exit.type === 'prompt') return exit.fields;
  if (exit.options) return [{ name: 'answer', type: 'string', options: exit.options }];
  if (exit.typed) return [{ name: 'answer', type: 'string', description: 'Their answer, word for word' }];
  return [
    { name: 'decision', type: 'string', options: ['approve', 'reject'] },
    { name: 'comment', type: 'string', required: false },
  ];
}

const blankOf = ({ type, name }: Field): Value => (type === 'list' ? [`<${name}>`] : `<${name}>`);

/** The parameters that still hold what the printed command had in their place. */
export const unfilledIn = (params: Value): string[] =>
  Object.entries(params ?? {}).flatMap(([name, value]) => ([value].flat().includes(`<${name}>`) ? name : []));

export function nextCommand(address: Address, stepId: string, turn: number, fields: Field[]): string {
  const example = JSON.stringify(Object.fromEntries(fields.map((field) => [field.name, blankOf(field)])));
  const step = ['--step-id', quoted(stepId), '--turn', String(turn)];
  if (fields.length === 0) return `When that is done, run:\n\n${commandFor(address, ...step)}`;
  return [
    'Then run this, with your values in place of those in angle brackets:',
    commandFor(address, ...step, '--step-param', quoted(example)),
    `The parameters must fit: ${JSON.stringify(schemaOf(fields))}`,
    'Where quoting is awkward, pass them as --step-param-b64, in URL-safe Base64.',
  ].join('\n\n');
}

export function exitText(exit: Exit, place: string | undefined): string {
  const parts =
    exit.type === 'ask'
      ? ['Put this question to the person, and wait. Never answer it yourself.', exit.question]
      : [exit.files.length > 0 && `First read: ${exit.files.join(', ')}`, promptText(exit)];
  return [...parts, place].filter(Boolean).join('\n\n');
}

export const framed = ({ taskId }: Address, text: string, next: string): string =>
  `${text}\n\n---\ntask-id: ${taskId}\n\n${next}`;

/** With the Chinese marks that drivers of this format look for. */
export const completedText = ({ taskId }: Address, { summary, variables }: Outcome & { status: 'completed' }): string =>
  `Task completed (任务已完成)\ntask-id: ${taskId}\n\n${summary}\n\nFinal variables / 最终变量:\n${JSON.stringify(variables, null, 2)}`;
