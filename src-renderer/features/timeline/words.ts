import type { BranchView, Draft, EventOf, ToolOutcome } from '../../../src-main/api/types.ts';
import { t, te } from '../../i18n.ts';
import { duration, excerpt } from '../../shared/format.ts';
import type { State } from '../runs/status.ts';
import type { Call } from './entries.ts';
import { toolOf } from './other-hosts.ts';

const known = (tool: string) => /^\w+$/.test(tool) && te(`timeline.tools.${toolOf(tool)}.doing`);
const toolKey = (tool: string) => `timeline.tools.${known(tool) ? toolOf(tool) : 'other'}`;

export function argumentsOf(call: Call): Record<string, unknown> {
  try {
    return { ...JSON.parse(call.arguments) };
  } catch {
    return {};
  }
}

function pathOf(call: Call): unknown {
  const { path, file_path, files } = argumentsOf(call);
  return file_path ?? path ?? (Array.isArray(files) ? files.join(', ') : files);
}

/** What a call is about: its file, question, skill or connector. */
function subjectOf(call: Call, titleOf: (branch: string) => string | undefined): string {
  if (!known(call.name)) return call.name;
  // Its fields are the flow's own, and may have any name.
  if (call.name === 'answer') return '';
  const given = argumentsOf(call);
  const { to, url, pattern, query, name, skill, connector, tool, questions } = given;
  if (call.name === 'connector_call' && typeof connector === 'string' && typeof tool === 'string')
    return t('timeline.connectorTool', { connector: excerpt(connector), tool: excerpt(tool) });
  const question: unknown = Array.isArray(questions) ? questions[0]?.question : given.question;
  const forked = call.outcome?.forked && titleOf(call.outcome.forked);
  const subject = forked ?? pattern ?? pathOf(call) ?? url ?? query ?? name ?? skill ?? connector ?? question;
  return [subject, to]
    .filter((part) => typeof part === 'string')
    .map((part) => (question ? excerpt(part) : part.slice(0, 240)))
    .join(' → ');
}

/** A call that failed or never ended is not told as done. */
export function callWords(
  call: Call,
  titleOf: (branch: string) => string | undefined,
): { text: string; subject?: string } {
  const key = toolKey(call.name);
  const what = subjectOf(call, titleOf);
  const { outcome } = call;
  if (!outcome || (outcome.error && !outcome.job)) return { text: t(`${key}.doing`, 1), subject: what };
  if (call.name === 'write_file' && argumentsOf(call).append && !outcome.created)
    return { text: t(`${key}.added`, { what }) };
  return { text: what && te(`${key}.one`) ? t(`${key}.one`, { what }) : t(`${key}.done`, 1) };
}

export function groupWords(tool: string, calls: Call[]): string {
  const done = calls.every(({ outcome }) => outcome) && calls.filter(({ outcome }) => !outcome?.error || outcome.job);
  if (!done || done.length === 0) return t(`${toolKey(tool)}.doing`, calls.length);
  // The pages of one file are one file.
  const count = toolOf(tool) === 'read_file' ? new Set(done.map(pathOf)).size : done.length;
  return t(`${toolKey(tool)}.done`, count);
}

/** What a branch is doing now, or how it ended. */
export function activityWords(view: BranchView, state: State, draft?: Draft): string {
  if (state === 'waiting') return t('timeline.activity.waiting');
  if (state === 'paused' || state === 'interrupted') return t(`runs.status.${state}`);
  if (state !== 'running') return excerpt(view.summary) || t(`runs.status.${state}`);
  const [pending] = view.pending;
  if (pending) return t(`${toolKey(pending.name)}.doing`, pending.count);
  if (view.kind !== 'agent') return t('timeline.activity.working');
  return t(draft?.text ? 'timeline.activity.writing' : 'timeline.activity.thinking');
}

export function obstacleWords({ obstacle }: EventOf<'job.blocked'>): string {
  const named = obstacle.type === 'software' && obstacle.name;
  return named
    ? t('timeline.blocked.package', { name: named })
    : t(`timeline.blocked.${obstacle.type}`, { ...obstacle });
}

export const jobWords = ({ status, exitCode, durationMs }: NonNullable<ToolOutcome['job']>): string =>
  t(`timeline.job.${status}`, { code: exitCode, time: duration(durationMs) });
