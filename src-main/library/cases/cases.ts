import { mkdir, readdir, readFile, rm, stat } from 'node:fs/promises';
import { dirname, join, parse, relative } from 'node:path';
import { resourcePath } from '../../base/locations.ts';
import { errorCode, Problem, toFailure } from '../../base/problem.ts';
import { sha256 } from '../../base/text.ts';
import { cloneTree } from '../../workspace/attachments.ts';
import { isMissing, statIfThere, toPortable } from '../../workspace/paths.ts';
import { decodeText } from '../../workspace/text-pages.ts';
import { saveFile } from '../../workspace/workspace.ts';
import { isBuiltIn, isLone, unitOf } from '../editing/unit.ts';
import type { Skill } from '../types.ts';
import { caseText, parseCase, type TestCase } from './format.ts';

const CASE_FILE = /\.case\.ya?ml$/i;
const SHIPPED = 'tests';
const MOST_BYTES = 2 * 2 ** 20;
const MOST_CASES = 500;

export interface ListedCase {
  /** Its file's name, after `tests/` where it comes with the skill. */
  id: string;
  name: string;
  file: string;
  shipped: boolean;
  /** Of its text, so that a result is known to be of this wording. */
  stamp: string;
  /** Absent where it cannot be read, and `problem` says why. */
  test?: TestCase;
  problem?: string;
}

async function readCase(folder: string, fileName: string, shipped: boolean): Promise<ListedCase> {
  const file = join(folder, fileName);
  const stem = fileName.replace(CASE_FILE, '');
  const listed = { id: shipped ? `${SHIPPED}/${fileName}` : fileName, name: stem, file, shipped, stamp: '' };
  try {
    if (stem === fileName) throw new Problem('bad-case', `Rename it so that it ends in .case.yaml.`);
    const stats = await stat(file);
    if (!stats.isFile() || stats.size > MOST_BYTES) throw new Problem('bad-case', 'A case is a file of up to 2 MB.');
    const text = decodeText(await readFile(file), fileName);
    const test = parseCase(text);
    return { ...listed, name: test.name ?? stem, stamp: sha256(text), test };
  } catch (error) {
    return { ...listed, problem: `${fileName}: ${toFailure(error).message}` };
  }
}

async function namesIn(folder: string): Promise<string[]> {
  try {
    return (await readdir(folder)).filter((name) => !name.startsWith('.')).sort();
  } catch (error) {
    if (isMissing(error)) return [];
    throw error;
  }
}

/** A skill's test cases. Saved ones hold the person's files, so they lie outside its folder and are never shared with it. */
export class Cases {
  readonly skill: Skill;
  readonly folder: string;

  constructor(home: string, skill: Skill) {
    const unit = unitOf(skill);
    // The app may be installed elsewhere tomorrow.
    const place = isBuiltIn(skill) ? `builtin:${toPortable(relative(resourcePath(), unit))}` : unit;
    const command = skill.kind === 'command' ? skill.name : '';
    this.skill = skill;
    this.folder = join(home, 'tests', `${parse(unit).name.slice(0, 60)}-${sha256(place + command).slice(0, 12)}`);
  }

  /** The person's own first. */
  async list(): Promise<ListedCase[]> {
    const shippedIn = join(unitOf(this.skill), SHIPPED);
    const own = (await namesIn(this.folder)).filter((name) => /\.ya?ml(\.txt)?$/i.test(name));
    const shipped = isLone(this.skill) ? [] : (await namesIn(shippedIn)).filter((name) => CASE_FILE.test(name));
    if (own.length + shipped.length > MOST_CASES) {
      throw new Problem('too-many-cases', `A skill can have ${MOST_CASES} test cases. Remove some.`);
    }
    return Promise.all([
      ...own.map((name) => readCase(this.folder, name, false)),
      ...shipped.map((name) => readCase(shippedIn, name, true)),
    ]);
  }

  /** The folder outside which a case may name no file. */
  reachOf({ shipped }: ListedCase): string {
    return shipped ? unitOf(this.skill) : this.folder;
  }

  /** `fill` puts the case's files in the folder that it is given, whose name its paths start with. */
  async add(name: string, fill: (folder: string) => Promise<TestCase>): Promise<string> {
    const folder = await this.#freshFolder(name);
    try {
      const text = caseText(await fill(folder));
      if (Buffer.byteLength(text) > MOST_BYTES) throw new Problem('bad-case', 'This input is too long for a test.');
      await saveFile(`${folder}.case.yaml`, text);
      return `${parse(folder).base}.case.yaml`;
    } catch (error) {
      await rm(folder, { recursive: true, force: true });
      throw error;
    }
  }

  async update(id: string, stamp: string, changes: Partial<TestCase>): Promise<void> {
    const { file, test, ...found } = await this.#own(id);
    if (!test || found.stamp !== stamp) {
      throw new Problem('changed-on-disk', 'This test was changed elsewhere. Close it, and open it again.');
    }
    await saveFile(file, caseText({ ...test, ...changes }));
  }

  /** Its copies of the person's files go too, unless another case names them. */
  async remove(id: string): Promise<void> {
    const { file } = await this.#own(id);
    await rm(file);
    const stem = id.replace(CASE_FILE, '');
    const mayUse = ({ test }: ListedCase) => !test || JSON.stringify(test).includes(stem);
    if ((await this.list()).some((other) => !other.shipped && mayUse(other))) return;
    await rm(join(dirname(file), stem), { recursive: true, force: true });
  }

  /** Gives a new copy of the skill the same cases. */
  async copyTo(other: Cases): Promise<void> {
    if (!(await statIfThere(this.folder))) return;
    await mkdir(other.folder, { recursive: true });
    for (const name of await namesIn(this.folder)) await cloneTree(join(this.folder, name), join(other.folder, name));
  }

  async #own(id: string): Promise<ListedCase> {
    const found = (await this.list()).find((each) => each.id === id);
    if (!found) throw new Problem('case-not-found', 'This test is no longer there.');
    if (found.shipped) throw new Problem('case-shipped', 'This test comes with the skill. Change it under Edit.');
    return found;
  }

  async #freshFolder(name: string): Promise<string> {
    const words = name.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ['test'];
    const stem = [...words.join('-')].slice(0, 40).join('');
    await mkdir(this.folder, { recursive: true });
    for (let number = 1; ; number++) {
      const folder = join(this.folder, `${stem}-${number}`);
      if (await statIfThere(`${folder}.case.yaml`)) continue;
      try {
        await mkdir(folder);
        return folder;
      } catch (error) {
        if (errorCode(error) !== 'EEXIST') throw error;
      }
    }
  }
}
