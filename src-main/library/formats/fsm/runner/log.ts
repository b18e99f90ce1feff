import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import type { FlowEvent } from '../../../../flow/protocol.ts';
import type { Package } from './package.ts';
import { Refusal } from './refusal.ts';

export type Entry = { at: number } & (
  | { event: FlowEvent; cwd?: string }
  /** The key of a Code node that is about to run. */
  | { began: string }
);

/** Other people share the temporary folder, and a task holds the user's data. */
function privateFolder(): string {
  const user = process.getuid?.();
  const folder = join(tmpdir(), `skillbook-flow-tasks-${user ?? 'user'}`);
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  if (user === undefined || fs.lstatSync(folder).uid === user) return folder;
  throw new Refusal('StateError', `${folder} belongs to someone else. Set FLOW_TASKS_DIR to a folder of your own.`);
}

/** A task's history, one numbered file for each entry. Of two calls at once, only one can add the next. */
export class TaskLog {
  readonly entries: Entry[] = [];
  readonly #folder: string;

  constructor({ tasksFolder, hash }: Package, taskId: string) {
    this.#folder = resolve(
      tasksFolder ?? privateFolder(),
      hash,
      Buffer.from(taskId)
        .toString('hex')
        .replace(/.{200}/g, '$&/'),
    );
    for (let file; fs.existsSync((file = this.#next()));)
      this.entries.push(JSON.parse(fs.readFileSync(file, 'utf8')) as Entry);
  }

  add(entry: Entry): void {
    const draft = join(this.#folder, `draft-${crypto.randomUUID()}`);
    fs.mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    fs.writeFileSync(draft, JSON.stringify(entry), { flush: true });
    try {
      fs.linkSync(draft, this.#next());
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
      throw new Refusal('TaskBusy', 'Another call has moved this task on. Make one call at a time.');
    } finally {
      fs.rmSync(draft);
    }
    this.entries.push(entry);
  }

  #next(): string {
    return join(this.#folder, `${this.entries.length}.json`);
  }
}
