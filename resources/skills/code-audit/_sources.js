import { readdirSync, readFileSync, statSync } from 'node:fs';
import { posix } from 'node:path';
import { hiderOf, hideSecrets } from './_secrets.js';

const MOST_BYTES = 1_000_000;
const MOST_PARTS = 2000;
/** What a small model reads well at once, in characters. */
const PART = 6000;
/** So that a fault is not cut in two. */
const SHARED_LINES = 8;
const LONGEST_LINE = 400;

const NOT_OWN = /^(\.git|\.hg|\.svn|node_modules|vendor|\.?venv|__pycache__|dist|target|coverage|\.next|Pods)$/;
const GENERATED = /\.(min\.\w+|map|lock)$|(^|\/)(package-lock\.json|pnpm-lock\.yaml|go\.sum)$/i;
const SOURCE =
  /\.([cm]?[jt]sx?|vue|svelte|astro|py|rb|erb|php|java|jsp|kts?|scala|groovy|go|rs|[ch](pp|xx|c|h)?|cs|cshtml|fs|vb|vb[as]|bas|swift|mm?|dart|lua|p[lm]|r|jl|exs?|erl|hs|clj|ml|zig|sol|sql|(ba|z)?sh|ps1|bat|cmd|gs|html?|tf)$|(^|\/)(Dockerfile|Makefile)$/i;
const UNQUOTED_VALUES =
  /\.(env|ini|cfg|conf|properties|ya?ml|toml|(ba|z)?sh|bat|cmd)$|(^|\/)(\.env\b[^/]*|\.\w+rc|Dockerfile|Makefile|credentials)$/i;

function* walk(folder, prefix = '') {
  const entries = readdirSync(posix.join(folder, prefix), { withFileTypes: true });
  for (const entry of entries.sort((a, b) => a.name.localeCompare(b.name, 'en'))) {
    if (!entry.isDirectory()) yield prefix + entry.name;
    else if (NOT_OWN.test(entry.name)) yield `${prefix}${entry.name}/`;
    else yield* walk(folder, `${prefix}${entry.name}/`);
  }
}

/** Its lines, or why it is left out. */
function read(folder, file) {
  if (file.endsWith('/') || GENERATED.test(file)) return { status: 'generated' };
  let bytes;
  try {
    if (statSync(posix.join(folder, file)).size > MOST_BYTES) return { status: 'large' };
    bytes = readFileSync(posix.join(folder, file));
  } catch {
    return { status: 'unreadable' };
  }
  const text = new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : 'utf-8').decode(bytes);
  if (text.includes('\0')) return { status: 'binary' };
  const lines = text.trimEnd().split(/\r\n?|\n/);
  if (!SOURCE.test(file) && !text.startsWith('#!')) return { status: 'scanned', lines };
  return { status: text.length > 5000 && text.length / lines.length > LONGEST_LINE ? 'generated' : 'reviewed', lines };
}

function* partsOf(lines) {
  const numbered = lines.map((line, index) => {
    const shown = line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE).toWellFormed()}…` : line;
    return `${index + 1}| ${shown}`;
  });
  for (let start = 0, end = 0; end < lines.length; start = end - SHARED_LINES) {
    end = start;
    for (let size = 0; end < lines.length && size < PART; end++) size += numbered[end].length + 1;
    yield { first: start + 1, text: numbered.slice(start, end).join('\n') };
  }
}

/** Every file with what becomes of it, the source in numbered parts with its secrets hidden, and where those were. */
export function prepare(folder) {
  const all = Array.from(walk(folder), (file) => {
    const { status, lines = [] } = read(folder, file);
    const { hidden, found, values } = hideSecrets(lines, UNQUOTED_VALUES.test(file));
    return { file, status, found, values, lines: status === 'reviewed' ? hidden : [] };
  });
  // A plain word is hidden only where it is given as a secret, or half the code might go with it.
  const hide = hiderOf(
    all.flatMap(({ values }) => values).filter((value) => value.length >= 6 && /[^a-z_]/i.test(value)),
  );
  const parts = all.flatMap(({ file, lines }) =>
    lines.some(Boolean) ? Array.from(partsOf(lines.map(hide)), (part) => ({ file, ...part })) : [],
  );
  if (!all.some(({ status }) => status === 'reviewed'))
    throw new Error(`There is no source code in ${folder}. Choose the folder of a program or a website.`);
  if (parts.length > MOST_PARTS)
    throw new Error('This is over 12 MB of code, too much for one audit. Choose a part of it.');
  return {
    files: all.map(({ file, status, lines }) => ({ file, status, lines: lines.length })),
    parts: parts.map((part, id) => ({ ...part, id })),
    secrets: all.flatMap(({ file, found }) => found.map((line) => ({ file, line }))),
  };
}
