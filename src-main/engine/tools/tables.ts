import { basename } from 'node:path';
import { z } from 'zod';
import { Problem } from '../../base/problem.ts';
import { clip } from '../../base/text.ts';
import { statIfThere } from '../../workspace/paths.ts';
import { describe_table } from './describe-table.ts';
import { check, page, path } from './file-step.ts';
import { asJson, defineTool } from './tool.ts';

const FOR_MODELS = { rows: 100, characters: 12_000 };
const FOR_FUNCTIONS = { rows: 10_000, characters: 2_000_000 };
const EVERYTHING = { page: 1, rows: Infinity, characters: Infinity };
const ROWS_SHOWN_OF_SAVED = 5;
const LONGEST_CELL = 1000;
const MOST_FILES = 100;

/** Small models give a lone file without the brackets. */
const files = z.preprocess(
  (given) => (typeof given === 'string' ? [given] : given),
  z.array(path).min(1).max(MOST_FILES),
);

const query_table = defineTool({
  description: 'Run a SQLite SELECT on CSV or Excel files, as tables t1, t2… Use it for all sums and counts.',
  input: z.object({ files, sql: z.string().min(1), page, save_as: path.optional().describe('.xlsx or .csv') }),
  needsFiles: true,
  async run({ files, sql, page = 1, save_as }, branch, key) {
    const { workspace, outputsFolder } = branch.context;
    const { signal } = branch;
    const found = await Promise.all(files.map((file) => workspace.find(file, [...branch.skillFolders, outputsFolder])));
    const target = save_as && (await workspace.locate(save_as));
    if (target && found.includes(target))
      throw new Problem('file-exists', `${save_as} is one of the files being queried. Save under another name.`);
    const sources = await Promise.all(
      found.map(async (file) => ({ name: basename(file), file: await workspace.contentOf(file) })),
    );

    const { queryTables } = await import('../../workspace/documents/read/index.ts');
    const { model } = branch.view;
    const wanted = target ? EVERYTHING : { page, ...(model ? FOR_MODELS : FOR_FUNCTIONS) };
    const { columns, rows, total, pages, notes } = await queryTables(sources, sql, wanted, signal);
    if (!target && page > pages) throw new Problem('no-such-page', `The result has only ${pages} page(s).`);
    const shown = (target ? rows.slice(0, ROWS_SHOWN_OF_SAVED) : rows).map((row) =>
      row.map((cell) => (model && typeof cell === 'string' ? clip(cell, LONGEST_CELL) : cell)),
    );
    const result = { columns, rows: shown, total, ...((!model || notes.length > 0) && { notes }) };
    if (!target) return asJson({ ...result, ...(page < pages && { next_page: page + 1 }) });

    const { writeTable } = await import('../../workspace/documents/write/index.ts');
    const before = await check(branch, key, async () => ((await statIfThere(target)) ? 'file' : 'nothing'));
    const saved = workspace.nameOf(target);
    await writeTable(workspace, saved, { columns, rows }, { signal });
    return { ...asJson({ saved, ...result }), created: before === 'nothing' ? saved : undefined };
  },
});

export const tableTools = { query_table, describe_table };
