import type { OutputOf } from '../../../src-main/api/types.ts';
import { t } from '../../i18n.ts';

export type ListedCase = OutputOf<'tests.list'>[number];
export type Report = NonNullable<OutputOf<'tests.results'>>;
export type Expectation = OutputOf<'tests.draft'>['expect'][number];
type Part = keyof Expectation;

/** The parts that each kind must have, and those that it may. */
export const KINDS = {
  says: [['says'], []],
  never_says: [['never_says'], []],
  file: [['file'], []],
  fileSays: [['file', 'says'], []],
  fileNeverSays: [['file', 'never_says'], []],
  cell: [
    ['file', 'says'],
    ['column', 'row', 'sheet'],
  ],
  forked: [['forked'], []],
  never_forked: [['never_forked'], []],
  rubric: [['rubric'], []],
} satisfies Record<string, [Part[], Part[]]>;

export type Kind = keyof typeof KINDS;

export function kindOf(each: Expectation): Kind {
  if (each.rubric) return 'rubric';
  if (!each.file) return (['forked', 'never_forked', 'never_says'] as const).find((part) => each[part]) ?? 'says';
  if (each.never_says) return 'fileNeverSays';
  if (each.column ?? each.row ?? each.sheet) return 'cell';
  return each.says ? 'fileSays' : 'file';
}

/** An expectation while it is edited. What was typed outlives a change of kind. */
export interface Line {
  kind: Kind;
  values: Expectation;
  /** As it was read, perhaps with parts that only its file can set. */
  first?: Expectation;
}

export const lineOf = (first: Expectation): Line => ({ kind: kindOf(first), values: { ...first }, first });

export function partsOf({ kind, first }: Line): Part[] {
  const kept = first && kindOf(first) === kind ? (Object.keys(first) as Part[]).filter((part) => first[part]) : [];
  return [...new Set([...KINDS[kind].flat(), ...kept])];
}

export const isNeeded = ({ kind }: Line, part: Part): boolean => (KINDS[kind][0] as Part[]).includes(part);

export const expectationOf = (line: Line): Expectation =>
  Object.fromEntries(partsOf(line).flatMap((part) => (line.values[part]?.trim() ? [[part, line.values[part]]] : [])));

export const inWords = (expect: Expectation[]): string =>
  expect.map((each) => t(`skill-tests.expect.said.${kindOf(each)}`, { ...each })).join(' · ') ||
  t('skill-tests.expect.finishes');
