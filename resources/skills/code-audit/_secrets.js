// Secrets are found by their shape or their name, and hidden before a model or a report sees the line.

export const HIDDEN = '[hidden]';

const NAME = String.raw`(?:passw(?:or)?d|passphrase|(?<![a-z])pass|pwd|secret|token|credentials?|(?:api|access|private|secret|signing|encryption|auth|account|app)[_.-]?key)(?:[_-]?(?:base|value|prod|live|\d))?`;
/** The part of each match to hide is its last group. */
const SHAPES = [
  /\b((?:AKIA|ASIA)[A-Z\d]{16}|AIza[\w-]{35}|(?:gh[pousr]|github_pat|npm|hf|whsec|[sr]k_live|[sr]k_test)_[A-Za-z\d]\w{15,})/g,
  /\b((?:sk|glpat|xox[a-z])-(?=[\w-]{0,80}\d)[\w-]{16,}|eyJ[\w-]{8,2000}\.[\w-]{8,}\.[\w-]*)/g,
  /:\/\/[^\s:/@'"]{0,100}:([^\s/'"]{3,200})@/g,
  /\b(?:Bearer|Basic) ((?=[\w.~+/-]{0,80}[\d=])[\w.~+/=-]{12,})/g,
  /hooks\.slack\.com\/services\/([\w/]+)/g,
  new RegExp(String.raw`[;?&]${NAME}=([^\s;&'"]{4,})`, 'gi'),
  new RegExp(
    String.raw`${NAME}['"\]]{0,2}(?:\s{0,9}: ?[\w&]{1,12})?\s{0,40}(?:={1,3}|!==?|:=?|=>|\|\||\?\?)\s{0,40}[bru@]?(['"\x60])((?:\\.|(?!\1).){4,}?)\1`,
    'gi',
  ),
  new RegExp(
    String.raw`(?:define|setdefault|getenv|environ\.get)\(\s?['"]\w{0,40}${NAME}['"], ?(['"])(.{4,}?)\1`,
    'gi',
  ),
  new RegExp(String.raw`<\w{0,40}${NAME}>([^<]{4,})<`, 'gi'),
];
const UNQUOTED = new RegExp(String.raw`${NAME}[ \t]{0,40}[=:][ \t]{0,40}([^\s'"].{3,})`, 'gi');
const STAND_IN =
  /^(\$[{(]|\$[A-Za-z_]+$|\{|%[(sA-Z]|<.*>$|\[hidden\]$|(.)\2+$|(true|false|null|none|include|omit|same-origin)$)|^your[ _-]/i;
const KEY_BEGINS = /-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----/;
const KEY_BODY = /[A-Za-z\d+/=]{16,}/g;

/** A name such as "password" or "access_token", or a message, is no secret. */
const isLabel = (value) => new RegExp(`^[a-z_ .-]{0,60}${NAME}[a-z_ .:-]*$`, 'i').test(value) && !/\d/.test(value);

/**
 * The lines with their secrets hidden, the numbers of those that held one, and the secrets. `isSettings` says that
 * values need no quotation marks.
 */
export function hideSecrets(lines, isSettings) {
  const found = [];
  const values = [];
  let isInKey = false;
  const hidden = lines.map((line, index) => {
    const begins = KEY_BEGINS.test(line);
    const isKey = isInKey || begins;
    isInKey = isKey && !line.includes('-----END') && (begins || line.search(KEY_BODY) >= 0 || /:|^\s*$/.test(line));
    if (begins && `${line} ${lines[index + 1] ?? ''}`.match(/[A-Za-z\d+/=]{40}/)) found.push(index + 1);
    let text = isKey ? line.replace(KEY_BODY, HIDDEN) : line;
    for (const shape of isSettings ? [...SHAPES, UNQUOTED] : SHAPES) {
      text = text.replace(shape, (match, ...rest) => {
        const value = rest.at(-3);
        if (STAND_IN.test(value.trim())) return match;
        if (!isLabel(value)) {
          if (found.at(-1) !== index + 1) found.push(index + 1);
          values.push(value);
        } else if (!isSettings) return match;
        const at = match.lastIndexOf(value);
        return match.slice(0, at) + HIDDEN + match.slice(at + value.length);
      });
    }
    return text;
  });
  return { hidden, found, values };
}

/** A function that hides these values wherever else they turn up. */
export function hiderOf(values) {
  const longestFirst = [...new Set(values)].sort((a, b) => b.length - a.length);
  if (longestFirst.length === 0) return (text) => text;
  const any = new RegExp(longestFirst.map((value) => value.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')).join('|'), 'g');
  return (text) => text.replace(any, HIDDEN);
}
