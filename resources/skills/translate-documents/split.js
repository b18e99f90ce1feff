import { posix } from 'node:path';
import { takeApart } from './_passages.js';

export const title = 'Split into pieces';
export const description = 'Read each file, and share its passages out in pieces that fit one step.';
export const input = 'document: a path. folder: a list of paths. Either may be left out.';
export const output = 'documents: each file’s passages and layout. pieces: what to translate.';
export const repeatable = true;

const PIECE_BYTES = 2400;
const PIECE_PASSAGES = 20;

function piecesOf({ path, passages = [] }, file) {
  const groups = [];
  let room = 0;
  passages.forEach((passage, index) => {
    room -= Buffer.byteLength(passage);
    if (room < 0 || groups.at(-1).passages.length === PIECE_PASSAGES) {
      groups.push({ first: index, passages: [] });
      room = PIECE_BYTES - Buffer.byteLength(passage);
    }
    groups.at(-1).passages.push(passage);
  });
  const heading = posix.basename(path);
  return groups.map((group, index) => ({
    ...{ label: `${heading} ${index + 1}/${groups.length}`, heading, file, ...group },
    list: group.passages.map((passage, place) => `[${place + 1}] ${passage}`).join('\n'),
  }));
}

export default async function split({ args }, tools) {
  const paths = [...new Set([args.document ?? [], args.folder ?? []].flat())];
  if (paths.length === 0) throw new Error('Choose a document or a folder to translate.');
  const documents = [];
  for (const path of paths) {
    try {
      const { pieces, notes } = await tools.read_pieces({ path });
      const isWrapped = notes.length > 0 || /\.(pdf|txt)$/i.test(path);
      const { passages, layout } = takeApart(pieces.join(''), { isWrapped });
      documents.push(
        passages.length > 0
          ? { path, notes, isWrapped, passages, layout }
          : { path, error: `No text was found in ${path}.` },
      );
    } catch ({ message }) {
      documents.push({ path, error: message.replace(/^Error: /, '') });
    }
  }
  if (documents.every(({ error }) => error)) throw new Error(documents.map(({ error }) => error).join(' '));
  return { documents, pieces: documents.flatMap(piecesOf) };
}
