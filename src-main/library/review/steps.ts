import { readFile } from 'node:fs/promises';
import { basename, join, relative } from 'node:path';
import { isInside } from '../../base/paths.ts';
import { Problem } from '../../base/problem.ts';
import { estimateTokens } from '../../base/text.ts';
import { toPortable } from '../../workspace/paths.ts';
import { describeBroken } from '../describe.ts';
import { listFiles } from '../files.ts';
import { partFile } from '../front-matter.ts';
import { readFlowSkill } from '../flow-skill.ts';
import { fileAt } from '../locate.ts';
import { readMarkdownSkill } from '../markdown-skill.ts';
import { readModuleSkill } from '../module-skill.ts';
import { isCommandFile, isFlowFile, isMarkdown } from '../paths.ts';
import { isSkillFile, readSkillFile } from '../read.ts';
import type { Skill, SkillSource } from '../types.ts';
import {
  bodyStart,
  filesMatching,
  forksInCode,
  forksInFlow,
  forksInMarkdown,
  isOpen,
  mayFork,
  nodesOf,
} from './forks.ts';
import type { Fork, Step } from './types.ts';

const MAX_STEPS = 500;
const MAX_FILES = 2000;

/** Text that has not been saved, by absolute path. */
export type Drafts = ReadonlyMap<string, string>;

export const isSkillMd = ({ path }: Skill): boolean => basename(path).toLowerCase() === 'skill.md';

function tokensOf({ program, instructions }: Skill): number {
  if (program.kind !== 'flow') return program.kind === 'agent' ? estimateTokens(instructions) : 0;
  return estimateTokens(
    nodesOf(program.flow)
      .map((node) => (node.type === 'llm' ? node.config.prompt : ''))
      .join(''),
  );
}

/** Follows a skill's forks as a run would, without running anything. */
export class StepReader {
  /** In the order of reading, so the entry is first. */
  readonly steps = new Map<string, Step>();
  /** Why each fork that leads nowhere does. */
  readonly missing = new Map<Fork, string>();
  /** The absolute paths of the package's Markdown files, modules and flows. */
  files: string[] = [];
  readonly root: string;
  readonly #entry: Skill;
  readonly #library: SkillSource;
  readonly #drafts: Drafts;

  constructor(entry: Skill, library: SkillSource, drafts: Drafts) {
    this.#entry = entry;
    this.#library = library;
    this.#drafts = drafts;
    this.root = entry.folder;
  }

  async read(): Promise<Step> {
    const listed = await listFiles(this.#entry, MAX_FILES);
    this.files = listed
      .map(({ path }) => join(this.root, path))
      .filter((path) => isSkillFile(path) && !isCommandFile(path));
    return this.#visit(this.#entry);
  }

  nameOf(path: string): string {
    return toPortable(relative(this.root, path));
  }

  /** One of the package's files as a skill, broken or not. */
  async skillAt(path: string): Promise<Skill> {
    const file = { path, packageRoot: this.#entry.packageRoot, builtin: false };
    const draft = this.#drafts.get(path);
    if (draft === undefined) return (await readSkillFile(file))[0] as Skill;
    try {
      const text = draft.replace(/^\ufeff/, '');
      return await (isMarkdown(path) ? readMarkdownSkill : isFlowFile(path) ? readFlowSkill : readModuleSkill)(
        file,
        text,
        false,
      );
    } catch (error) {
      return describeBroken(file, {}, { kind: 'agent' }, error);
    }
  }

  async #visit(saved: Skill): Promise<Step> {
    const { path, id, kind } = saved;
    const key = kind === 'command' ? id : path;
    const known = this.steps.get(key);
    if (known) return known;
    const skill = this.#drafts.has(path) && kind !== 'command' ? await this.skillAt(path) : saved;
    const isEntry = this.steps.size === 0;
    const isOwn = isEntry || (isInside(path, this.root) && (this.#entry.packageRoot !== null || id === path));
    const file = isOwn ? this.nameOf(path) : undefined;
    const node = { id: file ?? `skill:${id}`, title: skill.title, kind: skill.kind, file, tokens: tokensOf(skill) };
    const step: Step = {
      node,
      skill,
      text: skill.problem && skill.kind !== 'flow' ? '' : await this.#textOf(path),
      forks: [],
      isEntry,
    };
    this.steps.set(key, step);

    const neighbours = mayFork(step.text) ? this.#neighboursOf(skill) : [];
    for (const found of this.#forksOf(step, neighbours)) {
      const fork = { ...found, targets: [] as Step[] };
      step.forks.push(fork);
      const refs = isOpen(fork) ? filesMatching(fork.ref, neighbours) : [fork.ref];
      for (const ref of refs.filter((each) => !basename(each).startsWith('_'))) {
        const target = this.steps.size < MAX_STEPS ? await this.#load(ref, skill) : undefined;
        if (typeof target === 'string') this.missing.set(fork, target);
        else if (target) fork.targets.push(await this.#visit(target));
      }
      // Its interface may show callers how to start it.
      if (fork.targets.includes(step) && fork.at < bodyStart(step)) step.forks.pop();
    }
    return step;
  }

  #neighboursOf({ path, folder }: Skill): string[] {
    return this.files
      .filter((other) => other !== path && isInside(other, folder))
      .map((other) => toPortable(relative(folder, other)));
  }

  #forksOf({ skill: { program }, text }: Step, neighbours: string[]): Fork[] {
    if (!text) return [];
    if (program.kind === 'flow') return forksInFlow(text, program.flow);
    if (program.kind === 'agent') return forksInMarkdown(text, neighbours, isSkillMd(this.#entry));
    return program.kind === 'function' ? forksInCode(text) : [];
  }

  /** Resolves with the reason where there is no such skill. */
  async #load(ref: string, caller: Skill): Promise<Skill | string> {
    const own = fileAt(caller.folder, ref);
    if (own && this.files.includes(own)) return this.skillAt(own);
    try {
      return await this.#library.load(ref, { caller });
    } catch (error) {
      if (error instanceof Problem) return error.message;
      throw error;
    }
  }

  async #textOf(path: string): Promise<string> {
    // A function that a program registered has no file.
    const text = (this.#drafts.get(path) ?? (await readFile(path, 'utf8').catch(() => ''))).replace(/^\ufeff/, '');
    if (!isMarkdown(path)) return text;
    const { body } = await partFile(text);
    return text.slice(0, text.length - body.length).replace(/[^\r\n]/g, '') + body;
  }
}
