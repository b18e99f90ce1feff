import { mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { isInside } from '../../base/paths.ts';
import { Problem } from '../../base/problem.ts';
import { entryOf, statOf } from '../paths.ts';
import type { Skill, SkillSource } from '../types.ts';
import type { Format, FormatId } from './format.ts';
import { detectFormat, formatNamed, importFolder } from './index.ts';
import { toNeutral } from './neutral.ts';
import { slugOf } from './skill-file.ts';
import { type Tree, writeTree } from './tree.ts';

export interface ExportRequest {
  /** A skill's id or name, or a path. */
  ref: string;
  format: string;
  out?: string;
  cwd: string;
  /** Says what would be written, and writes nothing. */
  dryRun?: boolean;
}

export interface Exported {
  name: string;
  format: FormatId;
  /** The skill's new folder. */
  path: string;
  files: string[];
  notes: string[];
}

/** As a copy would: inside a folder that exists, and otherwise as that folder. */
async function targetOf(name: string, { id }: Format, { out, cwd }: ExportRequest): Promise<string> {
  const folder = resolve(cwd, out ?? (id === 'fsm' ? name : `${name}-${id}`));
  if (basename(folder) === name || entryOf(folder) || statOf(join(folder, 'SOUL.md'))) return folder;
  if (id === 'fsm') return (await readdir(folder).catch(() => [])).length > 0 ? join(folder, name) : folder;
  // The specification has a skill's folder bear its name.
  return id === 'claude' || (out !== undefined && statOf(folder)) ? join(folder, name) : folder;
}

async function contentsFor(skill: Skill, format: Format, name: string): Promise<{ files: Tree; notes: string[] }> {
  if (!format.write) return (await import('./fsm/index.ts')).fsmFiles(skill, name);
  const neutral = await toNeutral(skill);
  await format.write(neutral);
  return neutral;
}

async function write(skill: Skill, format: Format, request: ExportRequest): Promise<Exported> {
  const path = await targetOf(slugOf(skill.name), format, request);
  const name = slugOf(format.id === 'fsm' ? basename(path) : skill.name);
  const { files: tree, notes } = await contentsFor(skill, format, name);
  if (skill.packageRoot !== null && isInside(path, skill.folder)) {
    throw new Problem('already-there', 'The export would land inside the skill itself. Choose another folder for it.');
  }
  if (format.id === 'fsm' && name !== basename(path))
    notes.push(`Some apps take it only if its folder is named ${name}.`);
  if (!request.dryRun) await writeTree(tree, path);
  const files = [...tree].flatMap(([file, { kind }]) => (kind === 'folder' ? [] : [file]));
  return { name, format: format.id, path, files: files.sort(), notes };
}

/** Never overwrites. A folder in any format that can be imported can be exported too. */
export async function exportSkill(skills: SkillSource, request: ExportRequest): Promise<Exported> {
  const format = formatNamed(request.format);
  const { ref, cwd } = request;
  const folder = resolve(cwd, ref);
  const skill = await skills.load(ref, { cwd }).catch(async (error: unknown) => {
    const isForeign = statOf(folder)?.isDirectory() && !entryOf(folder) && (await detectFormat(folder));
    if (!isForeign) throw error;
  });
  if (skill) return write(skill, format, request);

  const scratch = await mkdtemp(join(tmpdir(), 'skillbook-export-'));
  try {
    const imported = join(scratch, basename(folder));
    await importFolder(folder, imported);
    if (!entryOf(imported))
      throw new Problem('skill-not-found', `${folder} is not one skill. Choose a skill inside it.`);
    return await write(await skills.load(imported), format, request);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
