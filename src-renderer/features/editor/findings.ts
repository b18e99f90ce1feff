import type { OutputOf } from '../../../src-main/api/types.ts';

type Check = OutputOf<'optimize.check'>;
export type ListedFinding = Check['errors'][number] & { severity: 'error' | 'warning' };

export const listed = ({ errors, warnings }: Check): ListedFinding[] => [
  ...errors.map((finding) => ({ ...finding, severity: 'error' as const })),
  ...warnings.map((finding) => ({ ...finding, severity: 'warning' as const })),
];
