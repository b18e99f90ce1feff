import type { OutputOf } from '../../../src-main/api/types.ts';

export type Stage = OutputOf<'scaffold.get'>['stages'][number];
export type SkillDraft = NonNullable<OutputOf<'scaffold.get'>['draft']>;
