import type { SkillSummary } from '../../../src-main/api/types.ts';

/** Where a skill is edited. */
export const studioRoute = ({ id, kind }: Pick<SkillSummary, 'id' | 'kind'>): string =>
  `/studio/${kind === 'flow' ? 'flow' : 'skill'}/${encodeURIComponent(id)}`;
