import { basename, dirname, join } from 'node:path';
import { resourcePath } from '../../base/locations.ts';
import { isInside } from '../../base/paths.ts';
import { Problem } from '../../base/problem.ts';
import { sha256 } from '../../base/text.ts';
import { listFiles } from '../files.ts';
import type { Skill } from '../types.ts';

const MAX_FILES = 5000;

export const isLone = ({ packageRoot }: Skill): boolean => packageRoot === null;

/** All that is edited as one skill: its folder, or its one file. */
export const unitOf = (skill: Skill): string => (isLone(skill) ? skill.path : dirname(skill.path));

export const entryName = ({ path }: Skill): string => basename(path);

export const isBuiltIn = ({ type, path }: Skill): boolean => type === 'builtin' || isInside(path, resourcePath());

/** Where its earlier versions and unsaved text are kept: outside its folder, so that they are never shared with it. */
export const shelfOf = (home: string, skill: Skill): string => join(home, 'edits', sha256(unitOf(skill)).slice(0, 24));

export async function filesOf(skill: Skill): Promise<{ path: string; size: number }[]> {
  const files = await listFiles(skill, MAX_FILES + 1);
  if (files.length <= MAX_FILES) return files;
  const limit = MAX_FILES.toLocaleString('en');
  throw new Problem(
    'skill-too-large',
    `This skill has over ${limit} files. Move some out of its folder to edit it here.`,
  );
}
