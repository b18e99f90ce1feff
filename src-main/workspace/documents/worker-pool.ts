import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { workerFile } from '../../base/locations.ts';
import { type Failure, Problem, toFailure } from '../../base/problem.ts';
import { Changes } from '../../base/waiting.ts';

// Processes, not threads: a thread cannot be stopped inside native code, and takes the app with it when that crashes.

type JobTable = Record<string, (...args: never[]) => unknown>;
type Answer = { value?: unknown; failure?: Failure };

export interface JobOptions {
  signal?: AbortSignal;
  timeoutMs?: number;
  /** Begins the message of a job that is cut short, such as "Reading a.pdf". */
  doing: string;
  /** Ends that message. */
  advice?: string;
}

const TIMEOUT_MS = 120_000;

/** Runs the jobs that a `*.worker.ts` file serves. Its processes start on first use and end when idle. */
export class WorkerPool<Jobs extends JobTable> {
  readonly #file: Parameters<typeof workerFile>[0];
  readonly #size: number;
  readonly #idleMs: number;
  readonly #megabytes: number;
  readonly #idle = new Map<ChildProcess, NodeJS.Timeout>();
  readonly #freed = new Changes();
  #busy = 0;

  constructor(file: Parameters<typeof workerFile>[0], { size = 1, idleMs = 20_000, megabytes = 2048 } = {}) {
    this.#file = file;
    this.#size = size;
    this.#idleMs = idleMs;
    this.#megabytes = megabytes;
  }

  async run<Name extends keyof Jobs & string>(
    name: Name,
    args: Parameters<Jobs[Name]>,
    { signal, timeoutMs = TIMEOUT_MS, doing, advice = 'The file may be damaged or too large.' }: JobOptions,
  ): Promise<Awaited<ReturnType<Jobs[Name]>>> {
    while (this.#busy >= this.#size) await this.#freed.next(signal);
    signal?.throwIfAborted();
    const child = this.#hire();
    this.#busy++;
    const ended = new AbortController();
    const overdue = new Problem('too-slow', `${doing} was stopped after ${timeoutMs / 1000} seconds. ${advice}`);
    const timer = setTimeout(() => ended.abort(overdue), timeoutMs);
    const crash = () => ended.abort(new Problem('too-heavy', `${doing} ran out of memory or crashed. ${advice}`));
    const stop = AbortSignal.any(signal ? [signal, ended.signal] : [ended.signal]);
    let answer: Answer;
    try {
      child.once('exit', crash).send({ name, args });
      [answer] = (await once(child, 'message', { signal: stop })) as [Answer];
      this.#dismiss(child);
    } catch (error) {
      child.kill('SIGKILL');
      throw stop.aborted ? stop.reason : error;
    } finally {
      clearTimeout(timer);
      child.off('exit', crash);
      this.#busy--;
      this.#freed.announce();
    }
    if (answer.failure) throw new Problem(answer.failure.code, answer.failure.message);
    return answer.value as Awaited<ReturnType<Jobs[Name]>>;
  }

  #hire(): ChildProcess {
    // The last one used has the warmest caches.
    const child = [...this.#idle.keys()].at(-1) ?? this.#start();
    this.#forget(child);
    return child;
  }

  #start(): ChildProcess {
    const child = fork(workerFile(this.#file), [String(this.#megabytes)], {
      env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
      execArgv: [`--max-old-space-size=${this.#megabytes}`],
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      serialization: 'advanced',
    });
    // A job's timer is what keeps this process alive while it waits.
    child.unref();
    child.channel?.unref();
    return child.on('exit', () => this.#forget(child)).on('error', () => this.#forget(child));
  }

  #dismiss(child: ChildProcess): void {
    const end = () => {
      this.#forget(child);
      child.kill('SIGKILL');
    };
    this.#idle.set(child, setTimeout(end, this.#idleMs).unref());
  }

  #forget(child: ChildProcess): void {
    clearTimeout(this.#idle.get(child));
    this.#idle.delete(child);
  }
}

/** A thread of its own, so that it acts while a job spins. The heap limit does not count buffers or native memory. */
const WATCHDOG = `setInterval(() => {
  const isOrphan = process.ppid !== ${process.ppid};
  if (isOrphan || process.memoryUsage.rss() > ${Number(process.argv[2])} * 2 ** 20) process.kill(process.pid, 'SIGKILL');
}, 200)`;

/** Called once by a pool's `*.worker.ts` file. */
export function serve(jobs: JobTable): void {
  new Worker(WATCHDOG, { eval: true }).unref();
  const answer = async ({ name, args }: { name: string; args: never[] }) => {
    try {
      process.send?.({ value: await jobs[name]?.(...args) });
    } catch (error) {
      process.send?.({ failure: toFailure(error) });
    }
  };
  process.on('message', (job: Parameters<typeof answer>[0]) => void answer(job));
  process.on('disconnect', () => process.exit());
}
