import { basename, resolve } from 'node:path';
import { Problem } from '../../base/problem.ts';
import { entryFor, partFile, withKept, withoutAdvice } from '../front-matter.ts';
import { entryOf, statOf } from '../paths.ts';
import { asText, fold, stated } from '../values.ts';
import { isFound, walk } from '../walk.ts';
import { agentscope } from './agentscope.ts';
import { claude } from './claude.ts';
import type { Draft, Format, FormatId, Source } from './format.ts';
import { fsm } from './fsm/format.ts';
import { textIn } from './json-files.ts';
import { namesIn, readSmall } from './manifests.ts';
import { markus } from './markus.ts';
import { mcpServer } from './mcp-server.ts';
import { openclaw } from './openclaw.ts';
import { markdownOf } from './skill-file.ts';
import { skillhub } from './skillhub.ts';
import { soul } from './soul.ts';
import { type Item, pathIn, readTree, setText, type Tree, writeTree } from './tree.ts';

export type { FormatId } from './format.ts';

/** In the order in which they are tried. */
export const FORMATS: Format[] = [fsm, markus, soul, openclaw, skillhub, mcpServer, agentscope, claude];

export function formatNamed(id: string): Format {
  const format = FORMATS.find((each) => each.id === fold(id.trim()));
  if (format) return format;
  const known = FORMATS.map((each) => each.id).join(', ');
  throw new Problem('unknown-format', `There is no format named "${id}". Choose one of: ${known}.`);
}

function sourceAt(path: string): Source {
  const folder = resolve(path);
  if (!statOf(folder)?.isDirectory()) throw new Problem('skill-not-found', `There is no folder at ${folder}.`);
  const names = namesIn(folder);
  const find = (...wanted: string[]) => wanted.map((name) => names.get(name.toLowerCase())).find(Boolean);
  const text = (...wanted: string[]) => readSmall(folder, find(...wanted) ?? '');
  const hasEntry = entryOf(folder) !== undefined;
  const isCollection = !hasEntry && walk(folder).some((sighting) => isFound(sighting) && sighting.packageRoot !== null);
  return { folder, find, text, names: [...names.values()].sort(), hasEntry, isCollection };
}

async function formatOf(source: Source): Promise<Format | undefined> {
  for (const format of FORMATS) if (await format.detect(source)) return format;
  return undefined;
}

/** Undefined where the folder is in none of the formats. A collection of skills counts as `skillhub`. */
export async function detectFormat(folder: string): Promise<FormatId | undefined> {
  return (await formatOf(sourceAt(folder)))?.id;
}

async function addSkillFile(tree: Tree, { text, settings, replaces }: Draft, folder: string): Promise<void> {
  const { entries, body } = await partFile(text);
  const given = stated({ ...settings, name: asText(settings?.name) || basename(folder) });
  const missing = Object.entries(given).filter(([key]) => !entries.some((entry) => entry.key === key));
  if (replaces) {
    tree.set('SKILL.md', tree.get(replaces) as Item);
    tree.delete(replaces);
  }
  const instructions = body.trim() || replaces ? body : "Use this skill's files and tools to do what is asked.\n";
  setText(tree, 'SKILL.md', markdownOf([...missing.map((pair) => entryFor(...pair)), ...entries], instructions));
}

/** Gives back the front matter that an export had to change. A file that cannot be read stays as it is. */
async function restoreSettings(tree: Tree): Promise<void> {
  const path = pathIn(tree, 'SKILL.md');
  const parted = path && (await partFile(textIn(tree, path)).catch(() => undefined));
  const restored = parted && (await withKept(parted.entries));
  if (restored && (restored !== parted.entries || withoutAdvice(parted.body) !== parted.body))
    setText(tree, path, markdownOf(restored, withoutAdvice(parted.body)));
}

/**
 * Writes `target`, which must be missing or empty, as a folder that the library reads: every file and mode of `folder`,
 * and a SKILL.md where its format has none. Runs nothing.
 */
export async function importFolder(folder: string, target: string): Promise<{ format: FormatId | undefined }> {
  const source = sourceAt(folder);
  const format = await formatOf(source);
  const tree = await readTree(source.folder);
  const draft = source.hasEntry && format !== soul ? undefined : await format?.read?.(source);
  if (draft) await addSkillFile(tree, draft, source.folder);
  await restoreSettings(tree);
  await writeTree(tree, resolve(target));
  return { format: format?.id };
}
