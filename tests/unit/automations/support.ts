import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { tempFolder } from '../../support/folders.ts';
import { agentSkill, startHarness } from '../../support/harness.ts';

export const SETTLE_MS = 25;
export const daily = (time = '09:00') => ({ every: 'week', days: [0, 1, 2, 3, 4, 5, 6], time });
export const until = (read) => expect.poll(read, { interval: 10, timeout: 20_000 });

/** Everything in a folder, hidden files too, as `{ path: text }`. */
export const contents = (folder) =>
  Object.fromEntries(
    readdirSync(folder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name))
      .map((file) => [file.slice(folder.length + 1), readFileSync(file, 'utf8')]),
  );

/** Stops the clock at an instant, in a time zone. Timers stay real. */
export function setClock(instant, zone = 'UTC') {
  vi.stubEnv('TZ', zone);
  vi.setSystemTime(new Date(instant));
  onTestFinished(() => void vi.useRealTimers().unstubAllEnvs());
}

/** The real runtime with its scheduler at work, and a skill named `job`. */
export async function startAutomations(script, skills = { 'job.md': agentSkill('job') }) {
  const harness = await startHarness(skills, script);
  const news = [];
  const results = tempFolder();
  const serve = async () =>
    (await harness.runtime.serveAutomations({ settleMs: SETTLE_MS })).on('news', (each) => news.push(each));
  await serve();
  const add = (trigger, more) =>
    harness.invoke('automations.save', { skill: 'job', name: 'Job', resultsFolder: results, trigger, ...more });
  return Object.assign(harness, {
    news,
    results,
    schedule: (schedule = daily(), more = {}) => add({ type: 'schedule', schedule }, more),
    watch: (folder, more = {}) => add({ type: 'folder', folder }, more),
    wake: async () => (await harness.runtime.serveAutomations()).wake(),
    history: async (id) => (await harness.invoke('automations.history', { id, limit: 1000 })).reverse(),
    states: async (id) => (await harness.history(id)).map(({ state }) => state),
    shown: async (id) => (await harness.invoke('automations.list')).find((each) => each.id === id),
    async whileClosed(work) {
      await harness.runtime.close();
      await work();
      await harness.restart();
      await serve();
    },
  });
}
