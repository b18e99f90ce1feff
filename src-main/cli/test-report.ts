import { setTimeout as sleep } from 'node:timers/promises';
import type { OutputOf } from '../api/types.ts';
import { toFailure } from '../base/problem.ts';
import { formatUsd } from '../engine/usage.ts';
import { tell } from './action.ts';
import { table } from './format.ts';

type Report = NonNullable<OutputOf<'tests.results'>>;

const POLL_MS = 100;
const VERDICTS = {
  better: 'The second passes more.',
  worse: 'The second passes less.',
  mixed: 'The second mends some cases, and breaks others.',
  same: 'Both pass the same.',
  unclear: 'Not every case came to a result, so this does not show which is better.',
};

function labelOf({ kind, at = 0, path, model }: Pick<Report['sides'][number], 'kind' | 'at' | 'path' | 'model'>) {
  const version = `as of ${new Date(at).toLocaleString()}`;
  const labels = { present: model ? '' : 'as it is', proposal: 'with the edits', version, path };
  return [labels[kind], model].filter(Boolean).join(', ');
}

function lineOf({ sides }: Report, { status, name, side, runId, reasons }: Report['trials'][number]): string {
  const about = [sides.length > 1 && sides[side] && labelOf(sides[side]), runId && `run ${runId}`].filter(Boolean);
  return [`${status}: ${name}${about.length > 0 ? ` (${about.join(', ')})` : ''}`, ...reasons].join('\n    ');
}

export function describeReport(report: Report): string {
  const { sides, trials, planned, status, note, verdict, spentUsd, estimated, budgetUsd } = report;
  const rows = sides.map((side) => [
    labelOf(side),
    `${side.passed} of ${side.total} passed`,
    `${formatUsd(side.costUsd)} and ${(side.durationMs / 1000).toFixed(1)} s a run`,
  ]);
  return [
    ...trials.filter((trial) => trial.status !== 'passed').map((trial) => lineOf(report, trial)),
    table(rows, ''),
    status === 'stopped' && `Stopped after ${trials.length} of ${planned} runs. ${note ?? ''}`.trim(),
    verdict && VERDICTS[verdict],
    `Spent ${estimated && spentUsd > 0 ? 'about ' : ''}${formatUsd(spentUsd)} of ${formatUsd(budgetUsd)}.`,
  ]
    .filter(Boolean)
    .join('\n');
}

/** Tells of each case as it ends. Ctrl-C stops the tests, and keeps what they have shown. */
export async function attendTests(read: () => Promise<Report | undefined>, stop: () => Promise<void>) {
  const onSignal = () => void stop().catch((error: unknown) => tell(toFailure(error).message));
  process.on('SIGINT', onSignal).on('SIGTERM', onSignal);
  try {
    for (let told = 0; ; await sleep(POLL_MS)) {
      const report = await read();
      for (const { name, status } of report?.trials.slice(told) ?? []) {
        tell(`${++told}/${report?.planned}  ${name}: ${status}`);
      }
      if (report?.status !== 'running') return report;
    }
  } finally {
    process.off('SIGINT', onSignal).off('SIGTERM', onSignal);
  }
}
