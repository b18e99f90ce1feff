import { type FSWatcher, closeSync, openSync, watch } from 'node:fs';
import { join } from 'node:path';
import type { Topic } from './writes.ts';

// Processes that share a database tell each other of commits by touching one small file per topic.

const SAFETY_POLL_MS = 2000;

/** Truncating an empty file counts as a change, and needs no disk space. */
function touch(folder: string, topic: Topic): string {
  const file = join(folder, topic);
  closeSync(openSync(file, 'w'));
  return file;
}

export function ring(folder: string, topic: Topic): void {
  try {
    touch(folder, topic);
  } catch {
    // The commit stands, and listeners' polls will find it.
  }
}

/**
 * Calls the listener when any process rings the topic. It polls slowly too, for file systems that report no changes;
 * without `polls`, only where it cannot watch.
 */
export function listen(
  folder: string,
  topic: Topic,
  dataVersion: () => number,
  listener: () => void,
  polls: boolean,
): () => void {
  let seen = dataVersion();
  let poll: NodeJS.Timeout | undefined;
  const startPolling = () =>
    (poll ??= setInterval(() => {
      const version = dataVersion();
      if (version !== seen) listener();
      seen = version;
    }, SAFETY_POLL_MS).unref());
  if (polls) startPolling();

  let watcher: FSWatcher | undefined;
  try {
    watcher = watch(touch(folder, topic), { persistent: false }, listener).on('error', () => {
      watcher?.close();
      startPolling();
    });
  } catch {
    // The system is out of watches.
    startPolling();
  }
  return () => {
    clearInterval(poll);
    watcher?.close();
  };
}
