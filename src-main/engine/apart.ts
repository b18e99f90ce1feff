import { copyFile, constants, mkdir, rm } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import { Problem } from '../base/problem.ts';
import type { Attachment } from '../workspace/attachments.ts';
import { statIfThere } from '../workspace/paths.ts';
import { attachedList } from '../workspace/site.ts';
import { describeFile, Workspace } from '../workspace/workspace.ts';
import type { RunContext } from './context.ts';
import type { Result } from './events.ts';

const MOST_RESULTS = 1000;

/** Paths in the workspace of the branch that asks for it. */
export interface ApartPlan {
  files: string[];
  results: string;
}

/** For the folder and the table of results. They must not land on what the run was given, such as earlier results. */
export function resultsName(given: Attachment[], copy = 1): string {
  const free = copy > 1 ? `Results (${copy})` : 'Results';
  const isTaken = given.some(({ name }) => name.toLowerCase().replace(/\.xlsx$/, '') === free.toLowerCase());
  return isTaken ? resultsName(given, copy + 1) : free;
}

/**
 * A workspace for one branch and those below it, holding only its own files. A hundred branches of one skill can
 * then each write "summary.md" without one replacing another's.
 */
export class Apart {
  readonly context: RunContext;
  readonly #outer: RunContext;
  readonly #plan: ApartPlan;
  readonly #folder: string;
  #filled: Promise<void> | undefined;

  constructor(outer: RunContext, branchId: string, plan: ApartPlan) {
    this.#outer = outer;
    this.#plan = plan;
    this.#folder = join(outer.outputsFolder, `apart-${branchId}`);
    const workspace = new Workspace(join(this.#folder, 'workspace'), this.#folder);
    const attachments = plan.files.map((name) => ({ name, source: '' }));
    // Inherited and not copied, since a retry changes the run's model.
    this.context = Object.assign(Object.create(outer) as RunContext, { workspace, attachments });
  }

  /** Comes before any work in it. */
  fill(): Promise<void> {
    this.#filled ??= this.#fill();
    this.#filled.catch(() => (this.#filled = undefined));
    return this.#filled;
  }

  /** Copies what the branch made or changed into its results folder. Doing that twice is harmless. */
  async bringBack(result: Result): Promise<Result> {
    const { workspace } = this.context;
    const made = await workspace.produced(MOST_RESULTS + 1);
    if (made.length > MOST_RESULTS) throw new Problem('too-large', `It made more than ${MOST_RESULTS} files.`);
    const paths = [...new Set([...result.artifacts, ...made].map(({ path }) => path))];
    const artifacts = [];
    for (const path of paths.filter((each) => made.some((file) => file.path === each))) {
      const target = await this.#outer.workspace.locate(posix.join(this.#plan.results, path));
      await mkdir(dirname(target), { recursive: true });
      await rm(target, { force: true });
      await copyFile(await workspace.contentOf(await workspace.find(path)), target, constants.COPYFILE_FICLONE);
      artifacts.push(await describeFile(this.#outer.workspace.nameOf(target)));
    }
    return { ...result, artifacts };
  }

  async #fill(): Promise<void> {
    const { workspace } = this.context;
    if (await statIfThere(attachedList({ root: workspace.root, runFolder: this.#folder }))) return;
    const { files } = this.#plan;
    if (files.length > 0) await rm(this.#folder, { recursive: true, force: true });
    for (const name of ['.', ...files]) await mkdir(join(workspace.root, dirname(name)), { recursive: true });
    await workspace.attach(await Promise.all(files.map((name) => this.#attachment(name))));
  }

  async #attachment(name: string): Promise<Attachment> {
    const { workspace, attachments } = this.#outer;
    const real = await workspace.find(name);
    // A folder's stand-in may hold links, which lead nowhere once they are copied.
    const original = attachments.find((each) => each.name === name)?.source;
    return { name: workspace.nameOf(real), source: original || (await workspace.contentOf(real)) };
  }
}
