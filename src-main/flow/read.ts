import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, Scalar, visit } from 'yaml';
import { Problem } from '../base/problem.ts';
import type { Flow } from './format.ts';
import { checkSize, LIMITS, squeezed, toFlow, unreadable } from './schema.ts';

/** In these, "#5" is part of the sentence. */
const PROSE = ['name', 'description', 'example', 'prompt', 'question', 'summary', 'input', 'path'];
/** These stay as typed, though they look like numbers: 1.10, 007. */
const TEXT = [...PROSE, 'id', 'source', 'target', 'default', 'sheet', 'skill', 'options', 'columns', 'args'];
const FLAGS = ['required', 'error_branch', 'repeatable'];
const PARTS = ['nodes', 'edges', 'config', 'body', 'inputs', 'outputs', 'fields', 'conditions'];
const OTHERS = [
  ...['type', 'position', 'source_handle', 'language', 'code', 'timeout', 'retries', 'files', 'tools', 'variable'],
  ...['operator', 'value', 'value_type', 'branch_mode', 'combinator', 'list_source', 'collect', 'parallel'],
  ...['on_failure', 'output_type', 'answer', 'as', 'rows'],
];
const KEYS = new Map([...TEXT, ...FLAGS, ...PARTS, ...OTHERS].map((key) => [squeezed(key), key]));

function asTyped(key: string, value: unknown, text: string): unknown {
  if (isMap(value) && value.range && /^\{\{[^{}]*\}\}$/.test(text.slice(value.range[0], value.range[1])))
    return new Scalar(text.slice(value.range[0], value.range[1]));
  if (isSeq(value) && key !== 'default') value.items = value.items.map((item) => asTyped(key, item, text));
  if (isMap(value) && key === 'args') for (const pair of value.items) pair.value = asTyped('input', pair.value, text);
  if (!isScalar(value) || value.type !== 'PLAIN' || value.value === null) return value;
  const rest = PROSE.includes(key) && /^\S/.test(value.comment ?? '') && text.slice(value.range?.[1], value.range?.[2]);
  value.value = value.source + (/^[ \t]+#.*\S/.exec(rest || '')?.[0] ?? '');
  return value;
}

/** Reads the format's own keys and values as whoever typed them meant. What lies under other keys is left alone. */
function settle(part: unknown, text: string): void {
  if (isSeq(part)) for (const item of part.items) settle(item, text);
  for (const pair of isMap(part) ? part.items : []) {
    const key = isScalar(pair.key) && KEYS.get(squeezed(String(pair.key.value)));
    if (!key) continue;
    (pair.key as Scalar).value = key;
    const plain = isScalar(pair.value) && pair.value.type === 'PLAIN' ? pair.value : undefined;
    const word = plain?.source ?? '';
    if (PARTS.includes(key)) settle(pair.value, text);
    else if (TEXT.includes(key) || (key === 'value' && /^(0\d+|\d{16,})$/.test(word)))
      pair.value = asTyped(key, pair.value, text);
    else if (plain && FLAGS.includes(key) && /^(yes|on|no|off)$/i.test(word)) plain.value = /^(yes|on)$/i.test(word);
  }
}

/** The parser's own check takes the square of a map's size. */
function repeatedKey(document: Document): Scalar | undefined {
  let repeated: Scalar | undefined;
  visit(document, {
    Map(_, { items }) {
      const seen = new Set<unknown>();
      repeated = items.map(({ key }) => key as Scalar).find((key) => seen.size === seen.add(key?.value ?? key).size);
      return repeated && visit.BREAK;
    },
  });
  return repeated;
}

function dataOf(document: Document): unknown {
  try {
    const json = JSON.stringify(document.toJS({ maxAliasCount: LIMITS.edges }));
    if (json.length <= 2 * LIMITS.bytes) return JSON.parse(json);
  } catch {
    // An alias that is unknown, lies inside what it names, or multiplies beyond reason.
  }
  throw unreadable('A value that starts with * cannot be filled in. If it is text, put it in quotes.');
}

function parse(text: string): Flow {
  const lineCounter = new LineCounter();
  const options = { lineCounter, merge: true, uniqueKeys: false, prettyErrors: false, logLevel: 'error' } as const;
  const document = parseDocument(text, options);
  const lineAt = (offset = 0) => lineCounter.linePos(offset).line;
  const [error] = document.errors;
  if (error) {
    const advice = 'Check the spaces at the start of that line, and put any text with ": " or "{{" in quotes.';
    throw unreadable(`Line ${lineAt(error.pos[0])} is not valid YAML (${error.message}). ${advice}`);
  }
  settle(document.contents, text);
  const repeated = repeatedKey(document);
  if (repeated)
    throw unreadable(`"${repeated.value}" is given twice (line ${lineAt(repeated.range?.[0])}). Remove one.`);
  if (!isMap(document.contents) || !document.has('nodes'))
    throw unreadable('This is not a flow: it has no list of "nodes".');

  const lineOf = (path: PropertyKey[]): number => {
    const found = document.getIn(path, true);
    return path.length === 0 ? 1 : isNode(found) && found.range ? lineAt(found.range[0]) : lineOf(path.slice(0, -1));
  };
  return toFlow(dataOf(document), lineOf);
}

/** Tabs and no-break spaces, as they come from an editor or a web page. */
const withPlainSpaces = (text: string): string =>
  text.replaceAll('\u00a0', ' ').replace(/^[ \t]+/gm, (indent) => indent.replaceAll('\t', '  '));

/** Throws Problem `flow-unreadable`. What can be read but could not run is left for the validator to report. */
export function readFlow(written: string): Flow {
  const text = checkSize(written)
    .replace(/^\ufeff/, '')
    .replace(/\r\n?/g, '\n');
  const fenced = /^\s*```\w*(\n[^]*\n)```\s*$/.exec(text)?.[1];
  if (fenced) return readFlow(fenced);
  const mended = withPlainSpaces(text);
  try {
    return parse(/(^|\n)\u00a0/.test(text) ? mended : text);
  } catch (error) {
    if (error instanceof RangeError) throw unreadable('Its parts lie too deep inside each other to be read.');
    if (error instanceof Problem && mended !== text) return readFlow(mended);
    throw error;
  }
}
