import { t } from '../../i18n.ts';
import { moment, money } from '../../shared/format.ts';
import { useLive } from '../../shared/live.ts';
import type { Report } from './expectations.ts';

/** A case is checked after its run has ended, which no notice tells of. */
const POLL_MS = 300;

export const useReport = (read: () => Promise<Report | undefined>) =>
  useLive(read, { on: ['runs', 'library'], pollWhile: (report) => report?.status === 'running', pollMs: POLL_MS });

export const hintOf = ({ startedAt, spentUsd, budgetUsd }: Report): string =>
  `${moment(startedAt)} · ${t('skill-tests.results.spent', { spent: money(spentUsd), budget: money(budgetUsd) })}`;
