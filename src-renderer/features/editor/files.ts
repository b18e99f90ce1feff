import type { CodeLanguage } from '../../shared/code-editor.ts';

const LANGUAGES: [RegExp, CodeLanguage][] = [
  [/\.md$/i, 'markdown'],
  [/\.py$/i, 'python'],
  [/\.([mc]?js|json)$/i, 'javascript'],
  [/\.ts$/i, 'typescript'],
  [/\.ya?ml$/i, 'yaml'],
];

export const languageOf = (path: string): CodeLanguage =>
  LANGUAGES.find(([ending]) => ending.test(path))?.[1] ?? 'text';

/** A new Markdown file starts with a heading, since an empty one cannot be forked. */
export const starterFor = (path: string): string =>
  languageOf(path) === 'markdown' ? `# ${path.replace(/^.*\/|\.md$/gi, '')}\n\n` : '';
