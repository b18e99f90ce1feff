import { readFile } from 'node:fs/promises';
import { basename, extname, relative, sep } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { Problem } from '../../base/problem.ts';
import { ADVICE_MARK, type Entry, entryFor, partFile, readValue, withKept, withoutAdvice } from '../front-matter.ts';
import type { Skill } from '../types.ts';
import type { Neutral } from './format.ts';
import { jsonIn, jsonText, textIn } from './json-files.ts';
import { MARKUS_FILES, SERVER_FILES, type Servers } from './manifests.ts';
import { isDesignTokens, isSecretFile, withoutSecrets } from './secrets.ts';
import { readTree, setText, type Tree } from './tree.ts';

/** Made on this computer, and made again on the next. */
const LEFTOVERS = new Set(['.venv', '__pycache__', '.DS_Store']);
const INTERPRETERS: Record<string, string> = { '.py': 'python3 ', '.sh': 'bash ', '.ps1': 'pwsh ', '.js': 'node ' };
const REFUSALS = new Map([
  ['function', 'is a module that only Skillbook can run. Share its file, or rewrite it as a script with a SKILL.md.'],
  ['channel', 'asks you through Skillbook, which other apps cannot do. Share its file with other Skillbook users.'],
  ['flow', 'is a flow, whose steps this format has no place for. Export it in the fsm format instead.'],
  ['command', 'is a command whose inputs only Skillbook fills in safely. Share its cli-tools.yaml instead.'],
]);

/** What another host's model must know to do what Skillbook does for this skill. */
function adviceFor({ program, folder, inputs, instructions }: Skill): string {
  if (program.kind === 'script') {
    const script = relative(folder, program.file).replaceAll(sep, '/');
    const fields = inputs.map(({ name, description, required, default: usual }) => {
      const traits = [required && 'required', usual !== undefined && `usually ${usual}`].filter(Boolean).join(', ');
      return `- ${name}${traits && ` (${traits})`}${description && `: ${description}`}`;
    });
    const command = `${INTERPRETERS[extname(script)] ?? ''}"./${script}"`;
    const how =
      'Give it the inputs as one JSON object on standard input, and also as flags such as --some-input value.';
    return [`To carry out this skill, run \`${command}\` in its folder. ${how}`, ...fields].join('\n');
  }
  return /\b(fork|wait|finish|ask_user)(\(|`)/.test(instructions)
    ? "Where this says fork, follow the named file of this skill's folder, in a sub-agent if you have one; wait means collect those results. ask_user means ask the person, and finish means give your final answer."
    : '';
}

async function removeSecrets(files: Tree, notes: string[]): Promise<void> {
  for (const [path, item] of files) {
    const isKey = /\.(pem|key)$/i.test(path) && textIn(files, path).includes('PRIVATE KEY-----');
    if (item.kind !== 'folder' && (isKey || (isSecretFile(path) && !isDesignTokens(path, () => textIn(files, path))))) {
      files.delete(path);
      notes.push(`${path} was left out, because such a file holds secrets.`);
    } else if ([...SERVER_FILES, ...MARKUS_FILES].includes(basename(path).toLowerCase()) && item.kind === 'copy') {
      const written = await jsonIn(files, path);
      if (!written && /secret|token|key|passw/i.test(textIn(files, path))) {
        throw new Problem('cannot-export', `Its ${path} is not valid JSON and may hold a secret. Correct it first.`);
      }
      const clean = withoutSecrets(written);
      if (isDeepStrictEqual(clean, written)) continue;
      setText(files, path, jsonText(clean));
      notes.push(`The secrets in ${path} were replaced by variables.`);
    }
  }
}

async function cleanEntry(entry: Entry, notes: string[]): Promise<Entry> {
  const written = /^mcp-?servers$/.test(entry.key) ? await readValue(entry) : undefined;
  const clean = withoutSecrets(written);
  if (isDeepStrictEqual(clean, written)) return entry;
  notes.push('The secrets of its MCP servers were replaced by variables.');
  return entryFor('mcpServers', clean);
}

/** The files of its package, without secrets. */
export async function portableFiles({ packageRoot, folder }: Skill, notes: string[]): Promise<Tree> {
  const files: Tree =
    packageRoot === null ? new Map() : await readTree(folder, (path) => LEFTOVERS.has(basename(path)));
  await removeSecrets(files, notes);
  return files;
}

/** Throws `cannot-export` for a kind of skill that would not work elsewhere. */
export async function toNeutral(skill: Skill): Promise<Neutral> {
  if (skill.kind !== 'agent' && skill.kind !== 'script') {
    throw new Problem('cannot-export', `"${skill.name}" ${REFUSALS.get(skill.kind) ?? 'runs only in Skillbook.'}`);
  }
  const notes: string[] = [];
  const ownsFolder = skill.packageRoot !== null && /^(skill|entry)\.md$/i.test(basename(skill.path));
  if (skill.packageRoot !== null && !ownsFolder) {
    throw new Problem('cannot-export', `"${skill.name}" is part of "${basename(skill.packageRoot)}". Export that.`);
  }
  const files = await portableFiles(skill, notes);

  const parted = await partFile(new TextDecoder().decode(await readFile(skill.path)));
  const entries = await Promise.all((await withKept(parted.entries)).map((entry) => cleanEntry(entry, notes)));
  const advice = adviceFor(skill);
  if (/\]\(\.\.\/|`\.\.\/|\$\{CLAUDE_PLUGIN_ROOT\}/.test(parted.body)) {
    notes.push('It refers to files outside its own folder, which are not part of the export.');
  }
  const servers = Object.entries(withoutSecrets(skill.mcpServers ?? {}) as Servers).map(([name, server]) => {
    const isPlugins = skill.optionalServers?.includes(name) && (server.url || server.command);
    return [name, isPlugins ? { ...server, optional: true } : server];
  });
  const body = withoutAdvice(parted.body) + (advice && `${ADVICE_MARK}${advice}\n`);
  return { skill, entries, body, servers: Object.fromEntries(servers) as Servers, files, notes };
}
