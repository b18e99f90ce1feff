import { chmod, readFile, stat, writeFile } from 'node:fs/promises';
import { extname, join, posix, relative } from 'node:path';
import { Problem } from '../../base/problem.ts';
import { isFlowFile, isMarkdown } from '../paths.ts';
import { type Contents, itemsIn, partsOf } from './contents.ts';
import { asFolderName, type Staged, type StagedSkill } from './stage.ts';
import { copyItems, isUnder } from './tree.ts';
import type { Recipe } from './types.ts';

export interface Offer extends Staged {
  contents: Contents;
}

/** One folder or file to be put among the user's skills. */
export interface Unit {
  offer: Offer;
  recipe: Recipe;
  name: string;
  /** What it holds of the source. */
  parts: string[];
  skills: StagedSkill[];
  /** Links that lead outside the source. */
  broken: string[];
}

/** A lone package goes by its skill's name, whatever its source called the folder. A lone file keeps its own. */
function placeFor({ name, part, packageRoot }: StagedSkill, offer: Offer): string {
  const found = posix.basename(part || offer.root.replaceAll('\\', '/'));
  return packageRoot === null || found === name ? found : asFolderName(name);
}

export function unitOf(offer: Offer, recipe: Recipe): Unit {
  const picks = offer.skills.filter(({ key }) => recipe.picks?.includes(key));
  const linked = recipe.picks ? partsOf(picks, offer, offer.contents) : { parts: [''], broken: [] };
  const parts = recipe.flat ? picks.slice(0, 1).map(({ part }) => part) : linked.parts;
  const skills = offer.skills.filter((skill) => parts.some((part) => isUnder(skill.part, part)));
  const own = recipe.flat && picks[0] ? placeFor(picks[0], offer) : offer.name;
  const isFile = recipe.flat && picks[0]?.packageRoot === null;
  const name = recipe.rename ? recipe.rename + (isFile ? extname(own) : '') : own;
  return { offer, recipe, name, parts, skills, broken: linked.broken };
}

/** A skill that needs nothing around it stands by itself. The others keep their places in their collection. */
export function unitsFor(offer: Offer, picks: StagedSkill[]): Unit[] {
  const outermost = picks.filter(
    ({ part }, index) => !picks.some((other, at) => isUnder(part, other.part) && (other.part !== part || at < index)),
  );
  const together = unitOf(offer, { picks: outermost.map(({ key }) => key) });
  const names = new Set(outermost.map((pick) => placeFor(pick, offer).toLowerCase()));
  const standsAlone = (pick: StagedSkill) => String(partsOf([pick], offer, offer.contents).parts) === pick.part;
  if (names.size < outermost.length || !outermost.every(standsAlone)) return [together];
  return outermost.map(({ key }) => unitOf(offer, { picks: [key], flat: true }));
}

function markdownNamed(text: string, name: string): string {
  const end = text.includes('\r\n') ? '\r\n' : '\n';
  const line = `name: ${/^\p{L}/u.test(name) ? name : JSON.stringify(name)}`;
  const [head] = /^\s*---[ \t]*\r?\n[^]*?^---/my.exec(text) ?? [];
  const named = /^["']?name["']? *[:：].*(\r?\n[ \t]+.*)*/im;
  const newHead = head && (named.test(head) ? head.replace(named, line) : head.replace(/---$/, `${line}${end}---`));
  return head ? newHead + text.slice(head.length) : ['---', line, '---', text.replace(/^\ufeff/, '')].join(end);
}

async function flowNamed(text: string, name: string): Promise<string> {
  const [{ readFlow }, { writeFlow }] = await Promise.all([
    import('../../flow/read.ts'),
    import('../../flow/write.ts'),
  ]);
  return writeFlow({ ...readFlow(text), name });
}

async function giveName(file: string, name: string): Promise<void> {
  const [text, { mode }] = await Promise.all([readFile(file, 'utf8'), stat(file)]);
  await chmod(file, mode | 0o200);
  await writeFile(file, isFlowFile(file) ? await flowNamed(text, name) : markdownNamed(text, name));
  await chmod(file, mode);
}

/** Writes the unit as its source has it. */
export async function writeUnit({ offer, recipe, parts }: Unit, target: string): Promise<void> {
  const top = recipe.flat ? (parts[0] as string) : '';
  const items = itemsIn(offer.items, parts).filter(({ path }) => isUnder(path, top));
  const moved = items.map((item) => ({ ...item, path: top ? item.path.slice(top.length + 1) : item.path }));
  await copyItems(join(offer.root, top), moved, target);
  const skill = offer.skills.find(({ key }) => key === recipe.picks?.[0]);
  if (!recipe.rename || !skill) return;
  if (!isMarkdown(skill.path) && !isFlowFile(skill.path))
    throw new Problem('bad-name', `"${skill.name}" takes its name from its code, so it cannot be given another.`);
  await giveName(join(target, relative(join(offer.root, top), skill.path)), recipe.rename);
}
