export const title = 'Read the notes';
export const description = 'Read the notes in parts that are small enough for one step.';
export const input = 'path: a file. pasted: lines of text. Either may be left out.';
export const output = 'parts: the text. remarks: what to know about scanned pages.';
export const repeatable = true;

const PASTED = 'Pasted notes.txt';

export default async function read({ args: { path, pasted } }, tools) {
  const paths = [path, pasted?.length && PASTED].filter(Boolean);
  if (paths.length === 0) throw new Error('Choose a file of notes, or paste them into “Pasted notes”.');
  if (pasted?.length) await tools.write_file({ path: PASTED, content: pasted.join('\n'), append: path === PASTED });
  const read = await Promise.all([...new Set(paths)].map((path) => tools.read_pieces({ path, bytes: 10_000 })));
  const pieces = read.flatMap((each) => each.pieces);
  if (pieces.length === 0) throw new Error(`No text was found in ${path}. Paste the notes instead.`);
  return {
    parts: pieces.map((text, index) => ({ label: `${index + 1}/${pieces.length}`, text })),
    remarks: read.flatMap(({ notes }) => notes),
  };
}
