import { basename } from 'node:path';
import { z } from 'zod';
import { Problem } from '../../base/problem.ts';
import { quote } from '../../workspace/documents/read/tables/names.ts';
import type { Column } from '../../workspace/documents/read/types.ts';
import type { Branch } from '../branch.ts';
import { questionOf } from './ask-user.ts';
import { path } from './file-step.ts';
import { asJson, defineTool } from './tool.ts';

const FIRST_ROWS = { page: 1, rows: 5, characters: Infinity };

/** The SQL for a column's values. Only the person can say what 03/04/2026 or 1,234 means. */
async function settle(branch: Branch, key: string, file: string, { name, type, unclear, textColumn }: Column) {
  const quoted = quote(name);
  if (textColumn) return { type, sql: `coalesce(${quoted}, ${quote(textColumn)})` };
  if (!unclear) return { type, sql: quoted };
  const question = `What does ${unclear.text} mean in the column “${name}” of ${file}?`;
  const options = unclear.readings.map(({ meaning }) => meaning);
  const { text } = await branch.ask(key, { ...questionOf(question, options), closed: true });
  const reading = unclear.readings.find(({ meaning }) => meaning === text);
  if (!reading) throw new Problem('unclear-column', `${question} It can be ${options.join(' or ')}.`);
  return { type: unclear.type, sql: `to_${unclear.type}(${quoted}, '${reading.way}')` };
}

export const describe_table = defineTool({
  description: 'A table’s columns, first rows and size, and a SELECT list that gives the columns as c0, c1…',
  input: z.object({ path }),
  needsFiles: true,
  codeOnly: true,
  async run({ path }, branch, key) {
    const { workspace } = branch.context;
    const { outlineTable, queryTables } = await import('../../workspace/documents/read/index.ts');
    const found = await workspace.find(path, branch.skillFolders);
    const source = { name: basename(found), file: await workspace.contentOf(found) };
    const table = await outlineTable(source.file, branch.signal);
    const [columns, values] = [[] as Pick<Column, 'name' | 'type'>[], [] as string[]];
    for (const [index, column] of table.columns.entries()) {
      const { type, sql } = await settle(branch, `doubt:${key}:${index}`, source.name, column);
      columns.push({ name: column.name, type });
      values.push(`${sql} AS c${index}`);
    }
    const select = values.join(', ');
    const { rows } = await queryTables([source], `SELECT ${select} FROM t1 LIMIT 5`, FIRST_ROWS, branch.signal);
    const settled = new Set(table.columns.flatMap(({ unclear, doubt }) => (unclear ? `Doubt: ${doubt}` : [])));
    const notes = table.notes.filter((note) => !settled.has(note)).map((note) => note.replace(/ In SQL.*/, ''));
    return asJson({ columns, select, rows, total: table.total, notes });
  },
});
