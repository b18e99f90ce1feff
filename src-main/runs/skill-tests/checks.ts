import { Problem } from '../../base/problem.ts';
import { clip, oneLine } from '../../base/text.ts';
import type { BranchView } from '../../engine/branch-view.ts';
import type { Expectation } from '../../library/cases/format.ts';
import { fold } from '../../library/values.ts';
import { isBinaryName, isCsvName, isWebPageName } from '../../workspace/documents/read/files.ts';
import { isPlainText, readTextPage } from '../../workspace/text-pages.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { RunDetail } from '../types.ts';
import { isNamed, plainly, says, shortName } from './matching.ts';

const MOST_FILES = 50_000;
const MOST_READ = 50;
const MOST_ROWS = 200_000;
const TEXT_BYTES = 5_000_000;
const JUDGED_FILES = 10;
const JUDGED_LENGTH = 40_000;

const documents = () => import('../../workspace/documents/read/index.ts');
const unmet = (message: string) => new Problem('unmet', message);

/** The branches that are other skills, which a flow's own prompts are not. */
export function forkedSkills(branches: BranchView[]): BranchView[] {
  const skills = new Map(branches.map(({ id, skill }) => [id, skill]));
  return branches.filter(({ parent, skill }) => parent && skill !== skills.get(parent));
}

async function textOf(file: string): Promise<string> {
  const isPlain = !isBinaryName(file) && !isWebPageName(file) && (await isPlainText(file));
  const page = isPlain ? await readTextPage(file, 1, TEXT_BYTES) : undefined;
  const text = page?.pages === 1 ? page.text : await (await documents()).readDocumentText(file);
  // Two cells must not be taken for one number.
  return isCsvName(file) ? text.replace(/"[^"]*"|,/g, (part) => (part === ',' ? ', ' : part)) : text;
}

async function cellsOf(file: string, path: string, { sheet, column, row }: Expectation): Promise<string> {
  const { columns, rows, total } = await (await documents()).readRows(file, { sheet, limit: MOST_ROWS });
  if (total > rows.length) throw new Problem('too-large', `${path} has too many rows to check.`);
  const index = column ? columns.findIndex((name) => plainly(name) === plainly(column)) : -1;
  if (column && index < 0) throw unmet(`${path} has no column “${column}”. It has ${columns.join(', ')}.`);
  const label = row && plainly(row);
  const chosen = label ? rows.filter((cells) => cells.some((cell) => plainly(String(cell)) === label)) : rows;
  if (row && chosen.length === 0) throw unmet(`${path} has no row with “${row}”.`);
  // A sum is stored as 0.30000000000000004.
  const shown = (cell: unknown) => (typeof cell === 'number' ? Number(cell.toPrecision(15)) : (cell ?? ''));
  return chosen.flatMap((cells) => (column ? [cells[index]] : cells).map(shown)).join(' | ');
}

/** What a finished run gave, to be held against expectations. */
export class Output {
  readonly #run: RunDetail;
  readonly #workspace: Workspace;
  #made: Promise<string[]> | undefined;

  constructor(run: RunDetail, workspace: Workspace) {
    this.#run = run;
    this.#workspace = workspace;
  }

  made(): Promise<string[]> {
    return (this.#made ??= this.#workspace.produced(MOST_FILES).then((files) => files.map(({ path }) => path)));
  }

  /** Throws a Problem that says what was missed. Of a rubric, it checks only that its file is there. */
  async check(expectation: Expectation): Promise<void> {
    const { file, column, row, sheet, forked, never_forked, says: wanted, never_says: unwanted } = expectation;
    if (forked && !this.#hasForked(forked)) throw unmet(`It did not use the step “${forked}”.`);
    if (never_forked && this.#hasForked(never_forked)) throw unmet(`It used the step “${never_forked}”.`);
    const paths = file ? await this.#named(file, Boolean(wanted ?? unwanted)) : [];
    const value = wanted ?? unwanted;
    if (!value) return;
    if (paths.length > MOST_READ) throw unmet(`“${file}” fits over ${MOST_READ} files. Name fewer.`);

    const texts = file ? [] : [this.#run.summary];
    for (const path of paths) {
      const real = await this.#locate(path);
      texts.push(await ((column ?? row ?? sheet) ? cellsOf(real, path, expectation) : textOf(real)));
    }
    const place = [file ?? 'The result', column && `column “${column}”`, row && `row “${row}”`].filter(Boolean);
    const where = place.join(', ') + (place.length > 1 ? ',' : '');
    const isSaid = texts.some((text) => says(text, value));
    if (unwanted && isSaid) throw unmet(`${where} says “${value}”, which it should not.`);
    if (wanted && !isSaid) throw unmet(`${where} does not say “${value}”. It says: ${oneLine(texts.join(' '), 120)}`);
  }

  /** For a judge. Nothing in it can close the tag that it stands in. */
  async material(file: string | undefined): Promise<string> {
    const paths = (file ? await this.#named(file, false) : await this.made()).slice(0, JUDGED_FILES);
    const files: Record<string, string> = {};
    for (const path of paths) {
      const text = await this.#locate(path)
        .then(textOf)
        .catch(() => '(This file cannot be read as text.)');
      files[path] = clip(text, JUDGED_LENGTH / paths.length);
    }
    const { input, summary } = this.#run;
    const material = { task: clip(input, JUDGED_LENGTH / 4), result: clip(summary, JUDGED_LENGTH / 2), files };
    return JSON.stringify(material).replaceAll('<', '\\u003c');
  }

  #hasForked(name: string): boolean {
    return forkedSkills(this.#run.branches).some(
      ({ skill, title }) => fold(shortName(skill)) === fold(shortName(name)) || fold(title) === fold(name),
    );
  }

  async #locate(path: string): Promise<string> {
    return this.#workspace.contentOf(await this.#workspace.find(path));
  }

  /** Made or changed by the run. With `orAttached`, a file that it rightly left alone will do. */
  async #named(file: string, orAttached: boolean): Promise<string[]> {
    const made = await this.made();
    let paths = made.filter((path) => isNamed(path, file));
    if (paths.length === 0 && orAttached) {
      const all = await this.#workspace.list(undefined, MOST_FILES);
      paths = all.map(({ path }) => path).filter((path) => isNamed(path, file));
    }
    if (paths.length > 0) return paths;
    throw unmet(`It did not make ${file}. It made ${made.length > 0 ? oneLine(made.join(', '), 120) : 'no files'}.`);
  }
}
