import { defaultKeymap, history, historyKeymap, indentWithTab } from '@codemirror/commands';
import { bracketMatching, HighlightStyle, indentOnInput, indentUnit, syntaxHighlighting } from '@codemirror/language';
import { highlightSelectionMatches, search, searchKeymap } from '@codemirror/search';
import type { Extension } from '@codemirror/state';
import { EditorView, keymap, lineNumbers } from '@codemirror/view';
import { tags } from '@lezer/highlight';

export type CodeLanguage = 'markdown' | 'python' | 'javascript' | 'typescript' | 'yaml' | 'text';

export interface LineFinding {
  /** From 1. */
  line: number;
  message: string;
  severity?: 'error' | 'warning';
}

/** In code Tab indents, and Escape then Tab moves on. In prose Tab always moves on. */
const indenting = (unit: string): Extension => [indentUnit.of(unit), indentOnInput(), keymap.of([indentWithTab])];

export const LANGUAGES: Record<CodeLanguage, () => Promise<Extension>> = {
  async markdown() {
    const [{ markdown }, { yamlFrontmatter }] = await Promise.all([
      import('@codemirror/lang-markdown'),
      import('@codemirror/lang-yaml'),
    ]);
    return yamlFrontmatter({ content: markdown({ completeHTMLTags: false }) });
  },
  python: async () => [(await import('@codemirror/lang-python')).python(), indenting('    ')],
  javascript: async () => [(await import('@codemirror/lang-javascript')).javascript(), indenting('  ')],
  typescript: async () => [
    (await import('@codemirror/lang-javascript')).javascript({ typescript: true }),
    indenting('  '),
  ],
  yaml: async () => [(await import('@codemirror/lang-yaml')).yaml(), indenting('  ')],
  text: async () => [],
};

const colours = HighlightStyle.define([
  { tag: [tags.heading, tags.strong], fontWeight: '700' },
  { tag: tags.emphasis, fontStyle: 'italic' },
  { tag: [tags.keyword, tags.link, tags.monospace, tags.definition(tags.propertyName)], color: 'var(--accent-text)' },
  { tag: [tags.string, tags.regexp], color: 'var(--success)' },
  { tag: [tags.number, tags.bool, tags.null, tags.typeName], color: 'var(--warning)' },
  { tag: [tags.comment, tags.meta, tags.processingInstruction], color: 'var(--muted)' },
]);

export const basics: Extension = [
  lineNumbers(),
  history(),
  bracketMatching(),
  search({ top: true }),
  highlightSelectionMatches(),
  syntaxHighlighting(colours),
  EditorView.lineWrapping,
  keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap]),
];

/** The one span that turns a text into another, so that the cursor and the marks around it stay where they are. */
export function changeBetween(before: string, after: string): { from: number; to: number; insert: string } {
  const shorter = Math.min(before.length, after.length);
  let [from, tail] = [0, 0];
  while (from < shorter && before[from] === after[from]) from++;
  while (tail < shorter - from && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return { from, to: before.length - tail, insert: after.slice(from, after.length - tail) };
}
