import { type ChildProcess, fork } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot, workerFile } from '../../base/locations.ts';
import { untilAborted } from '../../base/waiting.ts';
import { type Environment, variable } from '../environment.ts';
import { Gate } from '../gate.ts';
import { ModelError, type ModelErrorCode } from '../types.ts';
import type { Order, Report } from './inference.worker.ts';
import type { Ask } from './prompt.ts';
import type { Written } from './reply.ts';

const STOP_PATIENCE_MS = 20_000;

export interface Job {
  path: string;
  ask: Ask;
  env: Environment;
  idleMs: number;
  signal: AbortSignal;
  onLoaded(contextTokens: number): void;
  onText(text: string): void;
}

const crashed = () =>
  new ModelError(
    'cannot-run',
    'The model on this computer stopped, most likely for lack of memory. Close other programs and try again, or choose a smaller model.',
  );

/** On Linux, Electron's allocator ends a process that asks for over 1 GiB at once, as all but small models do. */
function nodeProgram(): string {
  if (process.platform !== 'linux' || !process.versions.electron) return process.execPath;
  const plain = join(packageRoot, 'node_modules', 'node', 'bin', 'node');
  if (existsSync(plain)) return plain;
  const message =
    'This copy of Skillbook lacks the part that runs models. Install it again, or connect a provider in Settings.';
  throw new ModelError('cannot-run', message);
}

/** The process that holds one model in memory. */
class Inference {
  readonly path: string;
  readonly ended: Promise<void>;
  readonly #child: ChildProcess;
  #idle: NodeJS.Timeout | undefined;
  usable = true;

  constructor({ path, env }: Job) {
    this.path = path;
    this.#child = fork(
      workerFile('models/embedded/inference.worker'),
      [path, ...['SKILLBOOK_MODEL_THREADS', 'SKILLBOOK_MODEL_SEED'].map((name) => variable(env, name) ?? '')],
      {
        env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
        execPath: nodeProgram(),
        execArgv: [],
        stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      },
    );
    this.ended = new Promise<void>((resolve) => {
      const end = () => {
        this.usable = false;
        resolve();
      };
      this.#child.on('error', end).once('exit', end);
    });
  }

  /** Settles when the process is ready for another job, even if this one was cancelled. */
  async perform({ ask, signal, idleMs, onLoaded, onText }: Job): Promise<Written> {
    const child = this.#child;
    const { promise, resolve, reject } = Promise.withResolvers<Written>();
    const onCrash = () => reject(crashed());
    const onReport = (report: Report) => {
      if ('contextTokens' in report) onLoaded(report.contextTokens);
      else if ('written' in report) resolve(report.written);
      else if ('text' in report) void (signal.aborted || onText(report.text));
      else {
        const { code, message } = report.failure;
        if (code !== 'context-full' && !(code === 'unexpected' && signal.aborted)) void this.end();
        const known = code !== 'unexpected';
        reject(
          new ModelError(
            known ? (code as ModelErrorCode) : 'cannot-run',
            known
              ? message
              : `The model on this computer failed. Try again, or choose another model. The cause: ${message}`,
          ),
        );
      }
    };
    const stop = () => {
      child.send({ stop: true } satisfies Order);
      this.#endAfter(STOP_PATIENCE_MS);
    };
    clearTimeout(this.#idle);
    child.on('message', onReport).on('exit', onCrash).on('error', onCrash).ref();
    signal.addEventListener('abort', stop);
    child.send({ ask } satisfies Order);
    try {
      return await promise;
    } finally {
      signal.removeEventListener('abort', stop);
      child.off('message', onReport).off('exit', onCrash).off('error', onCrash);
      if (this.usable) this.#endAfter(idleMs);
    }
  }

  end(): Promise<void> {
    this.usable = false;
    clearTimeout(this.#idle);
    this.#child.ref();
    this.#child.kill('SIGKILL');
    return this.ended;
  }

  /** Meanwhile it does not keep this process alive, and it ends itself when this process does. */
  #endAfter(ms: number): void {
    clearTimeout(this.#idle);
    this.#idle = setTimeout(() => void this.end(), ms).unref();
    this.#child.unref();
    this.#child.channel?.unref();
  }
}

// One model in memory and one reply at a time, for the whole process.
const gate = new Gate(1);
let current: Inference | undefined;

export function infer(job: Job): Promise<Written> {
  // Waiting behind a cancelled job must keep this process alive, which that job no longer does.
  const alive = setInterval(() => undefined, STOP_PATIENCE_MS);
  const work = gate.withSlot(job.signal, async () => {
    if (current && !(current.usable && current.path === job.path)) await current.end();
    job.signal.throwIfAborted();
    if (!current?.usable) current = new Inference(job);
    return current.perform(job);
  });
  return untilAborted(work, job.signal).finally(() => clearInterval(alive));
}

/** Frees the memory and the file now: of this model, or of whichever is loaded. */
export async function unload(path = current?.path): Promise<void> {
  if (current?.path === path) await current?.end();
}
