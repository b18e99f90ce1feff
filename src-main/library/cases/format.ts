import { type Document, isPair, isScalar, LineCounter, parseDocument, stringify, visit } from 'yaml';
import { z } from 'zod';
import { Problem } from '../../base/problem.ts';

const MOST_ITEMS = 1000;

const words = z.string('This needs some text.').trim().min(1, 'This cannot be empty.').max(100_000);

const settings = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.strictObject(shape, {
    error: (issue) =>
      `${issue.code === 'unrecognized_keys' ? `“${issue.keys[0]}” means nothing here. ` : ''}Use ${Object.keys(shape).join(', ')}, each followed by a colon and a space.`,
  });

/** One item needs no dash. */
const listOf = <Item extends z.ZodType>(item: Item) =>
  z.preprocess(
    (value) => (Array.isArray(value) ? value : value === undefined || value === null ? [] : [value]),
    z.array(item).max(MOST_ITEMS, 'This list is too long.'),
  );

const CHECKS = ['says', 'never_says', 'forked', 'never_forked', 'rubric'] as const;

const expectation = settings({
  file: words.optional(),
  sheet: words.optional(),
  column: words.optional(),
  row: words.optional(),
  says: words.optional(),
  never_says: words.optional(),
  forked: words.optional(),
  never_forked: words.optional(),
  rubric: words.optional(),
}).superRefine((each, context) => {
  const checks = CHECKS.filter((key) => each[key]);
  const inTable = each.sheet ?? each.column ?? each.row;
  if (checks.length > 1) context.addIssue(`Give ${checks.join(' and ')} a line each, starting with a dash.`);
  else if (checks.length === 0 && !each.file) context.addIssue(`Say what to expect: file, ${CHECKS.join(', ')}.`);
  else if (each.file && (each.forked ?? each.never_forked)) context.addIssue('Give the file a line of its own.');
  else if (inTable && !(each.file && (each.says ?? each.never_says)))
    context.addIssue('A sheet, column or row needs a file, and says or never_says.');
});

const answer = z.preprocess(
  (value) => (typeof value === 'string' ? { answer: value } : value),
  settings({
    question: words.optional(),
    decision: z.enum(['approved', 'rejected'], 'Write approved or rejected.').optional(),
    answer: words.optional(),
  }).refine(({ decision, answer }) => decision ?? answer, 'Give an answer, or a decision.'),
);

export const testCase = settings({
  name: words.max(200, 'A name has at most 200 characters.').optional(),
  input: z.string('This needs some text.').nullish(),
  fields: z.record(z.string(), z.json(), 'Give each field a line, as in “tone: formal”.').nullish(),
  attach: listOf(words),
  answers: listOf(answer),
  expect: listOf(expectation),
});

export type TestCase = z.output<typeof testCase>;
export type Expectation = z.output<typeof expectation>;
export type SavedAnswer = z.output<typeof answer>;

/** `12.50`, `007`, `true` and `Invoice #5` mean what was typed. A field's number stays one where nothing is lost. */
function keepAsTyped(document: Document, text: string): void {
  visit(document, {
    Scalar(place, node, path) {
      const { value, source = '', range } = node;
      if (node.type !== 'PLAIN' || value === null) return;
      const top = path.find(isPair)?.key;
      const inFields = isScalar(top) && top.value === 'fields';
      if (place === 'key') return void (node.value = inFields ? source : source.toLowerCase().replace(/[ -]/g, '_'));
      const rest = /^[ \t]+#\S.*/.exec(text.slice(range?.[1], range?.[2]))?.[0] ?? '';
      if (!inFields || rest || String(value) !== source) node.value = source + rest.trimEnd();
    },
  });
}

/** Throws Problem `bad-case`, naming the line. */
export function parseCase(text: string): TestCase {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false });
  const refuse = (offset: number, message: string) =>
    new Problem('bad-case', `Line ${lineCounter.linePos(offset).line}: ${message}`);
  const [error] = document.errors;
  if (error) throw refuse(error.pos[0], `${error.message}. Check the indent, and put quotes round text with a colon.`);
  keepAsTyped(document, text);
  const parsed = testCase.safeParse(document.toJS());
  if (parsed.success) return parsed.data;
  const { path, message, ...issue } = parsed.error.issues[0] as z.core.$ZodIssue;
  const place = 'keys' in issue ? [...path, issue.keys[0]] : path;
  const starts = place.map((_, index) => document.getIn(place.slice(0, index + 1), true) as { range?: number[] });
  throw refuse(starts.findLast((node) => node?.range)?.range?.[0] ?? 0, message);
}

export function caseText({ name, input, fields, attach, answers, expect }: TestCase): string {
  const filled = Object.entries({ name, input, fields, attach, answers, expect }).filter(
    ([, value]) => value && Object.keys(value).length > 0,
  );
  return stringify(Object.fromEntries(filled), { lineWidth: 0, aliasDuplicateObjects: false });
}
