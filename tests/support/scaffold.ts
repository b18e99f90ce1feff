import { call, calls } from './scripted-model.ts';

export const PLAN = {
  name: 'Review letter',
  title: 'Review a letter',
  description: 'Check a letter: its tone, and its length.',
  returns: 'A short verdict.',
  inputs: [
    { name: 'letter', type: 'file', description: 'The letter to check', required: true },
    { name: 'tone', options: ['friendly', 'formal'], description: 'How it should sound' },
  ],
  steps: [
    { name: 'check-tone', kind: 'agent', description: 'Judge the tone.', returns: 'One sentence.' },
    { name: 'count-words', kind: 'function', description: 'Count the words.', returns: 'The count.' },
  ],
};

const CODE = `import { readFile } from 'node:fs/promises';
export default async ({ args }) => (await readFile(args.letter, 'utf8')).split(' ').length + ' words';`;

export const fork = (skill, input) => call('fork', { skill, input });

/** Replies, by skill and turn, with which the scaffold writes a skill that reviews a letter, and that skill runs. */
export const SCAFFOLD_REPLIES = {
  gather: ['- Given a letter\n- Returns a verdict'],
  design: [`Here it is:\n\`\`\`json\n${JSON.stringify(PLAN)}\n\`\`\``],
  'write-entry': ['1. Give the verdict in two sentences.'],
  'write-step': ['1. Read the letter.\n2. Return one sentence on its tone.'],
  'write-function': [`\`\`\`js\n${CODE}\n\`\`\``],
  'review-letter': [
    ({ task }) => {
      const letter = /^letter: (.*)$/m.exec(task)[1];
      return calls(fork('check-tone.md', letter), fork('count-words.js', { letter }), call('wait'));
    },
    ({ last }) =>
      JSON.parse(last)
        .map(({ summary, error }) => summary ?? error)
        .join(', '),
  ],
  'check-tone': ['It is friendly'],
};
