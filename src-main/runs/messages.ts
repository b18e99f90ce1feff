const HEADING = 'Attached, in the workspace:';
const FILES = new RegExp(`(?:^|\\n\\n)${HEADING}\\n((?:- .*\\n?)+)$`);

/** A follow-up as the model reads it, with the names of the files that came with it. */
export const withFiles = (text: string, names: string[]): string =>
  [text, names.length > 0 && [HEADING, ...names.map((name) => `- ${name}`)].join('\n')].filter(Boolean).join('\n\n');

export function withoutFiles(message: string): { text: string; files: string[] } {
  const list = FILES.exec(message);
  const files = list?.[1]?.split('\n').map((line) => line.slice(2)) ?? [];
  return { text: message.slice(0, list?.index), files };
}

/** Said in the person's name when they retry a branch that went in circles. */
export const TRY_DIFFERENTLY =
  'You were repeating the same step. Take a different approach, or finish and say what is wrong.';
