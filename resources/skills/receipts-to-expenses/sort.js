export const title = 'Sort the files';
export const description = 'Tell bank exports from receipts, and look at the first rows of each export.';
export const input = 'files: a list of paths.';
export const output = 'sources: each file with its kind.';
export const repeatable = true;

const TABLE = /\.(csv|tsv|xlsx?|ods)$/i;

export default async function sort({ args }, tools) {
  const sources = [];
  for (const path of args.files) {
    // A table that does not open goes on as a receipt, where it is read as text or listed with the reason.
    const table = TABLE.test(path) && (await tools.describe_table({ path }).catch(() => undefined));
    if (table && table.columns.length > 1) {
      const lines = [table.columns.map(({ name }) => name), ...table.rows].map((row) => row.join(' | ').slice(0, 600));
      sources.push({ path, kind: 'table', table, sample: lines.join('\n') });
    } else sources.push({ path, kind: 'receipt' });
  }
  return { sources };
}
