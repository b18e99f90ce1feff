import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { dirname, join, posix, relative, resolve, sep } from 'node:path';
import { isInside } from '../../../../base/paths.ts';
import {
  hostArguments,
  isPython,
  LONGEST_REPLY,
  readReply,
  REPLY_DESCRIPTOR,
  requestFor,
} from '../../../../flow/code-hosts.ts';
import { byName, isOwnFile } from '../../../../flow/folders.ts';
import { DEFAULT_TIMEOUT_SECONDS, type Field, type Value } from '../../../../flow/format.ts';
import type { Effect, Report } from '../../../../flow/protocol.ts';
import { gridOf } from '../../../../flow/tables.ts';
import { Refusal } from './refusal.ts';

// The steps that need no agent.

const PYTHONS = process.platform === 'win32' ? ['py', 'python'] : ['python3', 'python'];

export function runCode({ key, config, params }: Effect & { type: 'code' }, script: string, cwd: string): Report {
  const failed = (kind: string, message: string, fatal?: true): Report => ({
    type: 'failed',
    key,
    kind,
    message,
    fatal,
  });
  const seconds = config.timeout ?? DEFAULT_TIMEOUT_SECONDS;
  const code = fs.readFileSync(join(dirname(script), config.code), 'utf8');
  const input = requestFor({ ...config, code }, params, dirname(dirname(script)));
  for (const program of isPython(config) ? (process.env.FLOW_PYTHON?.split('\n') ?? PYTHONS) : [process.execPath]) {
    const { error, status, output } = spawnSync(program, hostArguments(config), {
      cwd,
      input,
      env: { ...process.env, PYTHONDONTWRITEBYTECODE: '1' },
      // What the code prints must not pass for the next prompt.
      stdio: ['pipe', process.stderr, process.stderr, 'pipe'],
      timeout: seconds * 1000,
      killSignal: 'SIGKILL',
      maxBuffer: 2 * LONGEST_REPLY,
    });
    const fault = (error as NodeJS.ErrnoException | undefined)?.code;
    if (fault === 'ENOENT') continue;
    if (fault === 'ETIMEDOUT') return failed('TimeoutError', `It took more than ${seconds} seconds.`);
    const reply = readReply(String(output?.[REPLY_DESCRIPTOR] ?? ''));
    if (!reply) return failed('SystemExit', `The code ended without a result (exit code ${status}).`);
    return 'value' in reply ? { type: 'done', key, value: reply.value } : failed(reply.errorType, reply.error);
  }
  return failed('FileNotFoundError', 'This step needs Python 3, which is not installed.', true);
}

/** No one reviews the change here, so a file that is there already is never replaced. */
export async function saveTable(effect: Effect & { type: 'table' }, cwd: string): Promise<Report> {
  const { key, path, sheet } = effect;
  try {
    if (!isInside(resolve(cwd, path), cwd)) throw new Error(`${path} is outside the working folder.`);
    const { tableFile } = await import('../../../../workspace/documents/write/table-file.ts');
    const bytes = await tableFile(path, { ...gridOf(effect), sheet });
    let free = path;
    for (let copy = 2; fs.existsSync(resolve(cwd, free)); copy++) free = path.replace(/(\.\w+)?$/, ` (${copy})$1`);
    fs.mkdirSync(dirname(resolve(cwd, free)), { recursive: true });
    fs.writeFileSync(resolve(cwd, free), bytes, { flag: 'wx' });
    return { type: 'done', key, value: free };
  } catch (error) {
    return { type: 'failed', key, kind: 'OSError', message: (error as Error).message };
  }
}

/** A file or folder input as the interpreter takes it. */
export function located({ type }: Field, given: Value, cwd: string): Value {
  if (typeof given !== 'string' || !given || (type !== 'file' && type !== 'folder')) return given;
  const stats = fs.statSync(resolve(cwd, given), { throwIfNoEntry: false });
  if (!stats || (type === 'file' && !stats.isFile())) throw new Refusal('ValueError', `There is no ${type} ${given}.`);
  if (type === 'file') return given;
  if (stats.isFile()) return { path: dirname(given), files: [given] };
  const root = resolve(cwd, given);
  const inside = (folder: string): string[] =>
    fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
      const path = join(folder, entry.name);
      return entry.isDirectory() ? inside(path) : relative(root, path).replaceAll(sep, '/');
    });
  const files = inside(root).filter(isOwnFile);
  if (files.length === 0) throw new Refusal('ValueError', `There are no files in the folder ${given}.`);
  return { path: given, files: files.map((file) => posix.join(given, file)).sort(byName) };
}
