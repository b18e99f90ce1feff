export const title = 'Look at the table';
export const description = 'Find a table’s columns, with the range of each.';
export const input = 'path: a table file.';
export const output = 'shape: its columns, size and outline.';
export const repeatable = true;

const MOST_COLUMNS = 200;

export default async function look({ args: { path } }, tools) {
  const { rows: first, ...table } = await tools.describe_table({ path });
  if (table.total === 0) throw new Error(`${path} has column names but no rows. Choose another file.`);
  if (table.columns.length > MOST_COLUMNS)
    throw new Error(`${path} has over ${MOST_COLUMNS} columns. Save a copy with those that the report needs.`);
  // What does not fit a column's type, such as "pending" among amounts, counts as empty.
  const values = table.columns.map(({ type }, index) => {
    const fits = { number: `typeof(c${index}) != 'text'`, date: `date(c${index}) IS NOT NULL` }[type];
    return `${fits ? `iif(${fits}, c${index}, NULL)` : `nullif(trim(c${index}), '')`} AS c${index}`;
  });
  const source = `(SELECT ${values} FROM (SELECT ${table.select} FROM t1))`;
  const measures = values.map((_, index) => `count(DISTINCT c${index}), min(c${index}), max(c${index})`);
  const { rows } = await tools.query_table({ files: [path], sql: `SELECT ${measures} FROM ${source}` });
  const columns = table.columns.map((column, index) => {
    const [distinct, least, most] = rows[0].slice(3 * index);
    return { ...column, sql: `c${index}`, distinct, least, most };
  });
  const lines = columns.map(({ name, type, distinct, least, most }, index) => {
    const examples = [...new Set(first.map((row) => String(row[index] ?? '').slice(0, 30)))].slice(0, 3);
    const range =
      type === 'text' ? `${distinct} groups, such as ${examples.join(', ')}` : `${type}s from ${least} to ${most}`;
    return `- "${name}": ${range}`;
  });
  return { shape: { path, source, columns, total: table.total, notes: table.notes, outline: lines.join('\n') } };
}
