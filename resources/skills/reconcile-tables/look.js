export const title = 'Look at the tables';
export const description = 'Find the columns and first rows of both tables.';
export const input = 'first and second: two table files.';
export const output = 'tables: the shape of each.';
export const repeatable = true;

export default async function look({ args }, tools) {
  const tables = [];
  for (const path of [args.first, args.second]) {
    const { rows, ...table } = await tools.describe_table({ path });
    if (table.total === 0) throw new Error(`${path} has column names but no rows. Choose another file.`);
    const firstValues = (index) => rows.slice(0, 3).map((row) => String(row[index] ?? '').slice(0, 40));
    const lines = table.columns.map(({ name }, index) => `- "${name}": ${firstValues(index).join(' | ')}`);
    tables.push({ path, ...table, outline: lines.join('\n') });
  }
  return { tables };
}
