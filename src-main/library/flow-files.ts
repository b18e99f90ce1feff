import { readdir, readFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { errorCode, Problem } from '../base/problem.ts';
import { sha256 } from '../base/text.ts';
import type { Flow } from '../flow/format.ts';
import { readFlow } from '../flow/read.ts';
import { writeFlow } from '../flow/write.ts';
import { findSkill } from './formats/find.ts';
import { slugOf } from './formats/skill-file.ts';
import { readTree, setText, type Tree, writeTree } from './formats/tree.ts';
import { FLOW_FILE } from './paths.ts';
import { readText } from './read.ts';
import type { SkillLibrary, SkillSummary } from './types.ts';
import { fold } from './values.ts';

const blankFlow = (name: string): Flow => ({
  name,
  description: '',
  nodes: [
    { id: 'start', type: 'start', name: 'Start', position: { x: 0, y: 0 }, config: { inputs: [] } },
    { id: 'end', type: 'end', name: 'End', position: { x: 400, y: 0 }, config: {} },
  ],
  edges: [{ source: 'start', target: 'end', source_handle: 'out' }],
});

const changedOnDisk = () =>
  new Problem(
    'changed-on-disk',
    'This flow was changed or removed elsewhere. Reload it, or keep your version as a copy.',
  );

const versionOf = (text: string): string => sha256(text.replace(/^\ufeff/, ''));

/** The files of the flows in the library, for an editor. A flow with faults opens and saves like any other. */
export class FlowFiles {
  readonly #library: SkillLibrary;
  readonly #folder: string;
  #writing: Promise<unknown> = Promise.resolve();

  /** New flows go into `folder`. */
  constructor(library: SkillLibrary, folder: string) {
    this.#library = library;
    this.#folder = folder;
  }

  async open(ref: string): Promise<{ id: string; path: string; flow: Flow; version: string; builtin: boolean }> {
    const { id, path, title, type } = await this.#find(ref);
    const text = readText(path);
    const flow = readFlow(text);
    return {
      id,
      path,
      flow: { ...flow, name: flow.name || title },
      version: versionOf(text),
      builtin: type === 'builtin',
    };
  }

  create(name: string, flow = blankFlow(name), files: Tree = new Map()): Promise<{ id: string }> {
    return this.#add({ ...flow, name }, files, FLOW_FILE);
  }

  /** With `mine`, the copy holds that, even where the original has gone. */
  async copy(ref: string, mine?: Flow): Promise<{ id: string }> {
    const original = await this.#find(ref).catch((error: unknown) => {
      if (!mine) throw error;
    });
    const flow = mine ?? (await this.open(ref)).flow;
    const files: Tree = original ? await readTree(dirname(original.path)) : new Map();
    return this.#add({ ...flow, name: `${flow.name} (copy)` }, files, basename(original?.path ?? FLOW_FILE));
  }

  save(ref: string, flow: Flow, version: string): Promise<{ id: string; version: string }> {
    return this.#inTurn(async () => {
      const text = writeFlow(flow);
      // A file that opens is never replaced by one that does not.
      readFlow(text);
      const { path, type } = await this.#find(ref).catch((error: unknown) => {
        throw errorCode(error) === 'skill-not-found' ? changedOnDisk() : error;
      });
      if (type === 'builtin')
        throw new Problem('built-in', 'This flow comes with Skillbook. Make a copy to change it.');
      const present = await readFile(path, 'utf8').catch(() => '');
      if (versionOf(present) !== version) throw changedOnDisk();
      if (present !== text) await writeFileAtomic(path, text);
      return { id: await this.#idAt(path), version: versionOf(text) };
    });
  }

  async close(): Promise<void> {
    await this.#writing;
  }

  /** One at a time, so that two saves of one version cannot both find it on disk. */
  #inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#writing.then(work);
    this.#writing = result.catch(() => undefined);
    return result;
  }

  async #find(ref: string): Promise<SkillSummary> {
    const skill = await findSkill(this.#library, ref, this.#folder);
    if (skill.kind !== 'flow') throw new Problem('not-a-flow', `“${skill.title}” is not a flow.`);
    return skill;
  }

  /** Loading by path makes even a large library look at the disk again. */
  #idAt(path: string): Promise<string> {
    return this.#library.load(path).then(
      ({ id }) => id,
      async () => (await this.#library.list()).find((skill) => skill.path === path)?.id ?? path,
    );
  }

  /** Under a name that is free, so that it neither hides a skill nor takes its id. */
  #add(flow: Flow, files: Tree, file: string): Promise<{ id: string }> {
    return this.#inTurn(async () => {
      const skills = await this.#library.list();
      const folders = await readdir(this.#folder).catch(() => []);
      const taken = new Set([...skills.flatMap(({ id, name }) => [id, name]), ...folders].map(fold));

      const slugFor = (count: number) => [slugOf(flow.name), ...(count > 1 ? [count] : [])].join('-');
      let count = 1;
      while (taken.has(slugFor(count))) count++;
      setText(files, file, writeFlow({ ...flow, name: count > 1 ? `${flow.name} ${count}` : flow.name }));
      const folder = join(this.#folder, slugFor(count));
      await writeTree(files, folder);
      return { id: await this.#idAt(join(folder, file)) };
    });
  }
}
