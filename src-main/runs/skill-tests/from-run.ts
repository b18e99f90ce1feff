import { basename } from 'node:path';
import { Problem } from '../../base/problem.ts';
import { oneLine } from '../../base/text.ts';
import { type EventOf, ROOT } from '../../engine/events.ts';
import { Journal } from '../../engine/journal.ts';
import type { Answer, Question } from '../../inbox/types.ts';
import type { Cases } from '../../library/cases/cases.ts';
import type { Expectation, SavedAnswer } from '../../library/cases/format.ts';
import type { Skill } from '../../library/types.ts';
import type { Store } from '../../store/store.ts';
import type { History } from '../history.ts';
import type { RunDetail } from '../types.ts';
import { forkedSkills, Output } from './checks.ts';
import { says, shortName } from './matching.ts';
import { copyOriginals } from './originals.ts';
import { OWN_QUESTION } from './unattended.ts';

const MOST_OF_A_KIND = 5;
const MOST_FIGURES = 3;
const NAME_LENGTH = 60;
/** Not part of a date, a time or a word, and not a list's numbering. */
const FIGURE = /(?<![\p{L}\d.,:/_-])(?!(?<=^ *)\d+[.)] )-?\d+(?:[.,]\d+)*(?![\p{L}\d]|[.,:/-]\d)/gmu;

const refuse = (why: string) => new Problem('cannot-save-test', why);

function answersIn(store: Store, runId: string): SavedAnswer[] {
  const sql = `SELECT key, question, answer FROM requests WHERE run_id = ? AND answer IS NOT NULL ORDER BY rowid`;
  return store.all<Record<'key' | 'question' | 'answer', string>>(sql, runId).flatMap((row) => {
    if (!OWN_QUESTION.test(row.key)) return [];
    const { decision, text } = JSON.parse(row.answer) as Answer;
    const { title } = JSON.parse(row.question) as Question;
    return { question: title, decision: decision === 'answered' ? undefined : decision, answer: text };
  });
}

async function expectationsOf(run: RunDetail, output: Output): Promise<Expectation[]> {
  if (run.status !== 'completed') return [];
  const { summary, branches, usage } = run;
  const files = (await output.made()).slice(0, MOST_OF_A_KIND).map((file) => ({ file }));
  const figures = [...new Set(summary.slice(0, 5000).match(FIGURE))].filter((figure) => says(summary, figure));
  const steps = new Set(forkedSkills(branches).map(({ skill }) => shortName(skill)));
  const [line = ''] = summary.trim().split('\n');
  // A model words its answer differently each time, and code does not.
  const gist =
    usage.requests > 0
      ? { rubric: `It says much the same as: ${oneLine(summary, 400)}` }
      : { says: line.length > 200 ? line.slice(0, 200).replace(/\s\S*$/, '') : line };
  return [
    ...files,
    ...figures.slice(0, MOST_FIGURES).map((figure) => ({ says: figure })),
    ...(files.length + figures.length === 0 && line ? [gist] : []),
    ...[...steps].slice(0, MOST_OF_A_KIND).map((forked) => ({ forked })),
  ];
}

/** The case that a run would make. Throws where it cannot be done again from its start alone. */
export async function draftCase(store: Store, history: History, runId: string) {
  const run = history.detail(runId);
  const { input, args, skillPin } = history.last(runId, ROOT, 'branch.started') as EventOf<'branch.started'>;
  const skill = new Journal(store, runId).pinned<Skill>(skillPin);
  if (run.skill.startsWith('@') || 'derived' in skill.program) {
    throw refuse('Only a single run of a skill can be a test. Run the skill from its page, and save that run.');
  }
  if (run.status !== 'completed' && run.status !== 'failed') {
    throw refuse('A run can be saved as a test once it has come to its end, and its questions are answered.');
  }
  if (history.last(runId, ROOT, 'person.said')) {
    throw refuse('This run went on with more messages, and a test has only one. Run it again, and save that run.');
  }
  const attached = run.attachments.map((name) => basename(name));
  return {
    skill,
    name: oneLine(input, NAME_LENGTH) || oneLine(attached.join(', '), NAME_LENGTH) || oneLine(run.title, NAME_LENGTH),
    input,
    args,
    attached,
    answers: answersIn(store, runId),
    expect: await expectationsOf(run, new Output(run, history.workspace(runId))),
  };
}

/** Resolves with the case's id. */
export function saveCase(
  history: History,
  runId: string,
  cases: Cases,
  { skill, name, input, args, answers, expect }: Awaited<ReturnType<typeof draftCase>>,
): Promise<string> {
  return cases.add(name, async (folder) => {
    const names = new Set(await copyOriginals(history, runId, folder));
    const placed = (file: string) => `${basename(folder)}/${file}`;
    const fields = { ...args };
    for (const { name, type } of skill.inputs) {
      const value = args[name];
      if ((type === 'file' || type === 'folder') && typeof value === 'string') {
        fields[name] = placed(value);
        names.delete(value);
      }
    }
    return { name, input, fields, attach: [...names].map(placed), answers, expect };
  });
}
