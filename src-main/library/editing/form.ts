import { type Document, isMap, isScalar, isSeq, parseDocument, stringify, type YAMLMap } from 'yaml';
import { Problem } from '../../base/problem.ts';
import { readFields } from '../fields.ts';
import { type Entry, partFile, readFrontMatter, readValue, repairYaml, splitEntries } from '../front-matter.ts';
import { outline } from '../outline.ts';
import type { InputField } from '../types.ts';
import { asRecord, asText } from '../values.ts';

export type FormChange =
  | { key: 'name' | 'title' | 'description'; value: string }
  /** An index past the end adds a field, and no `patch` removes one. */
  | { key: 'inputs'; index: number; patch?: Partial<InputField> };

const STYLE = { lineWidth: 0, flowCollectionPadding: false };

const beyondForm = () =>
  new Problem(
    'form-unavailable',
    'The settings at the top are written in a way that the form cannot change. Change them in the text.',
  );

/** One at a time, so that a name which is half typed, or used twice, hides no field. */
function fieldsOf(inputs: unknown): InputField[] {
  if (!Array.isArray(inputs)) return readFields(inputs, []);
  return inputs.flatMap((item) => {
    const isUnnamed = 'name' in asRecord(item) && !asText(asRecord(item).name);
    const fields = readFields([isUnnamed ? { ...asRecord(item), name: '-' } : item], []);
    return isUnnamed ? fields.map((field) => ({ ...field, name: '' })) : fields;
  });
}

/** What the form shows of a Markdown skill, and the text that a model is given. */
export async function formOf(text: string) {
  const { settings, body } = await readFrontMatter(text);
  const { firstParagraph, instructions } = outline(body, false);
  const description = asText(settings.description) || firstParagraph;
  return { name: asText(settings.name), description, inputs: fieldsOf(settings.inputs), instructions };
}

function scalarLines(key: string, value: string, [first = '']: string[]): string[] {
  if (!value.trim()) return [];
  const comment = /^[^:]*: *(?:"(?:[^"\\]|\\.)*"|'[^']*'|[^"'].*?)( +# .*)$/.exec(first)?.[1] ?? '';
  return [stringify({ [key]: value.trim().replace(/\s*\n\s*/g, ' ') }, STYLE).trimEnd() + comment];
}

function applyPatch(document: Document, item: YAMLMap, patch: Partial<InputField>): void {
  for (const [key, given] of Object.entries(patch)) {
    if (key === 'options') for (const synonym of ['enum', 'choices']) item.delete(synonym);
    const isUnset = key !== 'name' && (!given || (key === 'type' && given === 'string') || String(given) === '');
    if (isUnset) item.delete(key);
    else item.set(key, Array.isArray(given) ? document.createNode(given, { flow: true }) : String(given));
  }
}

/** Only what the change names is touched. The short forms become a list, which has room for every setting. */
async function inputLines({ index, patch }: FormChange & { key: 'inputs' }, entry?: Entry): Promise<string[]> {
  const source = [
    'inputs:' + (entry?.lines[0]?.replace(/^[^:：]*[:：]/, ' ') ?? ''),
    ...(entry?.lines.slice(1) ?? []),
  ].join('\n');
  const parse = (text: string): Document => parseDocument(text, { schema: 'failsafe' });
  const document = [source, repairYaml(source)].map(parse).find(({ errors }) => errors.length === 0);
  if (!document) throw beyondForm();
  const written = document.get('inputs', true);
  const list = isSeq(written) ? written : document.createNode<unknown[]>([]);
  for (const [place, field] of fieldsOf(entry && (await readValue(entry))).entries()) {
    const old = isSeq(written) ? written.items[place] : undefined;
    if (isMap(old) && old.has('name')) continue;
    const pair = isMap(written) ? written.items[place] : isMap(old) ? old.items[0] : undefined;
    const item = document.createNode({ name: field.name });
    if (isMap(pair?.value)) item.items.push(...(pair.value.items as typeof item.items));
    else applyPatch(document, item, field);
    const scalars = [old, pair?.key, pair?.value].filter(isScalar);
    const comments = [
      isMap(written) && place === 0 && written.commentBefore,
      ...scalars.flatMap((node) => [node.commentBefore, node.comment]),
    ];
    item.commentBefore = comments.filter(Boolean).join('\n') || undefined;
    list.items[place] = item;
  }
  if (patch) applyPatch(document, (list.items[index] ??= document.createNode({})) as YAMLMap, patch);
  else list.items.splice(index, 1);
  document.set('inputs', list);
  return list.items.length > 0 ? document.toString(STYLE).trimEnd().split('\n') : [];
}

/** Changes one setting of text with line feeds. Every other line stays exactly as it is. */
export async function withChange(text: string, change: FormChange): Promise<string> {
  const { block, entries } = await partFile(text);
  if (block !== undefined && !splitEntries(block)) throw beyondForm();
  const found = entries.findLast(({ key }) => key === change.key);
  // Comments and gaps after a value belong to what follows.
  const entry = found && {
    ...found,
    lines: found.lines.slice(0, found.lines.findLastIndex((line) => /^[^#]/.test(line) && line.trim()) + 1),
  };
  const fresh =
    change.key === 'inputs'
      ? await inputLines(change, entry)
      : scalarLines(change.key, change.value, entry?.lines ?? []);
  if (block === undefined) return fresh.length > 0 ? ['---', ...fresh, '---', '', text].join('\n') : text;
  const lines = text.split('\n');
  const opening = lines.findIndex((line) => line.trim() === '---');
  const place = change.key === 'name' ? opening + 1 : opening + block.split('\n').length;
  lines.splice(entry ? entry.line - 1 : place, entry?.lines.length ?? 0, ...fresh);
  return lines.join('\n');
}
