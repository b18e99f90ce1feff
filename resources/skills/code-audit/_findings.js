import { HIDDEN, hiderOf } from './_secrets.js';

export const SEVERITIES = ['high', 'medium', 'low'];
const KINDS = ['secret', 'security', 'bug', 'reliability', 'speed'];
/** A shorter piece of code is found by chance, so it counts only as a whole line, at the line that was named. */
const SHORTEST = 8;
const LITERAL = /(['"`])((?:\\.|(?!\1).)*)\1/g;

const bare = (code) => code.replace(/\s+/g, '').replace(/["`]/g, "'");

/** The line that holds the quoted code, nearest to the one that was named. Models copy better than they count. */
function locate({ first, text }, { line, code }) {
  const quoted = code
    .split('\n')
    .map((each) => bare(each.replace(/^\s*\d+\s*\| ?|^\s*```\w*$/, '').replace(/^`(.*)`$/, '$1')));
  const sought = quoted.find(({ length }) => length >= SHORTEST) ?? quoted.find(Boolean);
  return text
    .split('\n')
    .map((each, index) => ({ line: first + index, code: each.replace(/^\d+\| /, '').trim() }))
    .filter((each) =>
      sought?.length >= SHORTEST ? bare(each.code).includes(sought) : each.line === line && bare(each.code) === sought,
    )
    .sort((a, b) => Math.abs(a.line - line) - Math.abs(b.line - line))[0];
}

/** The findings whose code is in their file, worst first, and how many were not. */
export function confirm(parts, reviews, secrets, secretWords) {
  const found = new Map(
    secrets.map(({ file, line }) => [
      `${file} ${line} secret`,
      { file, line, code: '', kind: 'secret', severity: 'high', ...secretWords },
    ]),
  );
  const spotted = [];
  let unconfirmed = 0;
  for (const { id, findings } of reviews) {
    const { file } = parts[id];
    for (const finding of findings) {
      const place = locate(parts[id], finding);
      if (!place) {
        unconfirmed++;
        continue;
      }
      // The model may know a secret by what the code does with it. Then neither its line nor its words are shown.
      const isSecret = finding.kind === 'secret';
      if (isSecret) spotted.push(...Array.from(place.code.matchAll(LITERAL), (match) => match[2]));
      const key = `${file} ${place.line} ${finding.kind}`;
      if (!found.has(key))
        found.set(key, { ...finding, file, ...place, ...(isSecret && { code: '', ...secretWords }) });
    }
  }
  const hide = hiderOf(spotted.filter((value) => value.length >= 4 && value !== HIDDEN));
  const weight = ({ severity, kind }) => SEVERITIES.indexOf(severity) * KINDS.length + KINDS.indexOf(kind);
  const findings = [...found.values()]
    .map((each) => ({ ...each, code: hide(each.code), problem: hide(each.problem), fix: hide(each.fix) }))
    .sort((a, b) => weight(a) - weight(b) || a.file.localeCompare(b.file, 'en') || a.line - b.line);
  return { findings, unconfirmed };
}
