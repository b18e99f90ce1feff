import type { Answer } from '../api/types.ts';
import { errorCode, type Failure, toFailure } from '../base/problem.ts';
import type { Finding, Topology } from '../library/review/index.ts';
import { type Output, type Session, tell } from './action.ts';
import { attend } from './follow.ts';
import { describeRun } from './format.ts';

export interface CreateOptions {
  name?: string;
  draft?: boolean;
  yes?: boolean;
  model?: string;
}

const NOBODY: Answer = {
  decision: 'rejected',
  text: 'Nobody is here to answer. Assume what is most usual, and go on.',
};
const TERMINAL = { output: process.stderr };

const findingLine = (level: string) => (finding: Finding) =>
  `${level}: ${finding.file}:${finding.line} ${finding.message}`;

function describeTopology({ nodes: [entry], edges }: Topology): string {
  const rounds = Map.groupBy(
    edges.filter(({ from }) => from === entry?.id),
    ({ group }) => group,
  );
  const steps = Array.from(rounds.values(), (round) => round.map(({ to }) => to).join(' + '));
  return steps.length > 0 ? `Steps: ${steps.join(' → ')}` : '';
}

/** Resolves with the id of a changed draft, or with whether to add this one. */
async function decide({ invoke }: Session, id: string, valid: boolean): Promise<string | boolean> {
  const { input, select } = await import('@inquirer/prompts');
  const choices = [
    ...(valid ? [{ name: 'Add it to the library', value: 'add' }] : []),
    { name: 'Ask for a change', value: 'change' },
    { name: 'Leave it as a draft', value: 'leave' },
  ];
  const choice = await select({ message: 'What next?', choices }, TERMINAL);
  if (choice !== 'change') return choice === 'add';
  const text = await input({ message: 'What should change?', required: true }, TERMINAL);
  return invoke('scaffold.change', { id, text });
}

async function conclude(session: Session, id: string, options: CreateOptions): Promise<Output> {
  const { invoke, interactive } = session;
  await attend(session, id, { answer: interactive ? undefined : async () => NOBODY });
  const run = await invoke('runs.get', { id });
  const { draft } = await invoke('scaffold.get', { id });
  const { status, summary, confidence, artifacts, usage, failure } = run;
  const outcome = { id, status, summary, confidence, artifacts, usage, failure, installed: false };
  if (!draft || status === 'cancelled') return { json: outcome, text: describeRun(run), failed: true };

  const { path, files, errors, warnings, topology, valid } = draft;
  const json = {
    ...outcome,
    name: draft.skill.name,
    path,
    files: files.map(({ name }) => name),
    errors,
    warnings,
    topology,
  };
  const about = [
    `${draft.skill.title}: ${draft.skill.description}`,
    `Files: ${json.files.join(', ')}`,
    describeTopology(topology),
    ...errors.map(findingLine('error')),
    ...warnings.map(findingLine('warning')),
  ].filter(Boolean);
  const asks = interactive && !options.yes && !options.draft;
  if (asks) tell(['', ...about, valid ? `To try it first: skillbook run "${path}"\n` : ''].join('\n'));
  const decision = asks ? await decide(session, id, valid) : valid && !options.draft;
  if (typeof decision === 'string') return conclude(session, decision, options);

  const said = (...lines: string[]) => [...(asks ? [] : about), ...lines].join('\n');
  const asDraft = (error?: Failure) => ({
    json: { ...json, error },
    text: said(
      ...(error ? [error.message] : []),
      `The draft is in ${path}`,
      valid ? `To add it: skillbook install "${path}"` : 'It has faults, so it was not added to the library.',
    ),
    failed: !valid || error !== undefined,
  });
  if (!decision) return asDraft();
  try {
    const { skill } = await invoke('scaffold.add', { id, name: options.name });
    const added = { installed: true, name: skill.name, path: skill.path, skill };
    return {
      json: { ...json, ...added },
      text: said(`Added ${skill.name} (${skill.path})`, `Run it with: skillbook run ${skill.id}`),
    };
  } catch (error) {
    if (errorCode(error) !== 'skill-exists' && errorCode(error) !== 'bad-name') throw error;
    return asDraft(toFailure(error));
  }
}

export async function create(session: Session, description: string, options: CreateOptions): Promise<Output> {
  return conclude(session, await session.invoke('scaffold.start', { description, model: options.model }), options);
}
