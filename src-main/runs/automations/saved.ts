import { readdir, realpath } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { newId } from '../../base/ids.ts';
import { isInside } from '../../base/paths.ts';
import { Problem } from '../../base/problem.ts';
import { readRun } from '../../store/run-rows.ts';
import type { Store } from '../../store/store.ts';
import type { Statement } from '../../store/writes.ts';
import { findFile, findFiles, markSeen } from './marks.ts';
import { insertFiring, readAutomation, readAutomations, readFirings, save, updateAutomation } from './rows.ts';
import { dueAt, machineZone, timeAfter, timesAfter } from './schedule.ts';
import { checkFolder, type Host, planOf } from './starting.ts';
import type { Automation, Definition, Firing, Schedule, Trigger } from './types.ts';

// What the person does to automations, from any process. The scheduler sees it on record.

const MOST_AUTOMATIONS = 200;
const MOST_FILES = 50_000;
const TIMES_SHOWN = 3;

function fromNow(trigger: Trigger) {
  const zone = machineZone();
  return { zone, next_at: trigger.type === 'schedule' ? timeAfter(trigger.schedule, Date.now(), zone) : null };
}

async function markPresent(store: Store, id: string, folder: string, alsoRun: boolean): Promise<Statement[]> {
  await checkFolder(folder, 'watch');
  const real = await realpath(folder);
  if (isInside(real, store.home)) throw new Problem('no-folder', 'That is Skillbook’s own folder. Choose another.');
  const names = await readdir(real);
  if (names.length > MOST_FILES) {
    throw new Problem('too-many-files', 'That folder holds more than 50,000 items. Choose a smaller one to watch.');
  }
  const statements: Statement[] = [];
  for await (const file of findFiles(alsoRun ? [] : names.map((name) => join(real, name))))
    statements.push(markSeen(id, file));
  return statements;
}

/** Tries the inputs as a run would, so that a mistake shows now and not in the night. */
async function checked(host: Host, given: Definition): Promise<Definition> {
  const trigger =
    given.trigger.type === 'folder' ? { ...given.trigger, folder: resolve(given.trigger.folder) } : given.trigger;
  const attachments = given.attachments.map((path) => resolve(path));
  const definition = {
    ...given,
    trigger,
    attachments,
    args: { ...given.args },
    resultsFolder: resolve(given.resultsFolder),
  };
  const { skill } = await planOf(host, definition, trigger.type === 'folder' ? join(trigger.folder, 'new') : null);
  for (const { name, type } of skill.inputs) {
    const value = definition.args[name];
    if (value && (type === 'file' || type === 'folder')) definition.args[name] = resolve(String(value));
  }
  return { ...definition, skill: skill.id, name: given.name || skill.title };
}

export async function saveAutomation(
  host: Host,
  given: Definition,
  { id: oldId, includeExisting = false }: { id?: string; includeExisting?: boolean },
): Promise<string> {
  const { store } = host;
  const old = oldId ? readAutomation(store, oldId) : undefined;
  if (!old && readAutomations(store).length >= MOST_AUTOMATIONS) {
    throw new Problem('too-many-automations', 'There is room for 200 automations. Delete one first.');
  }
  const id = oldId ?? newId();
  const definition = await checked(host, given);
  const { trigger } = definition;
  const sql = `INSERT INTO automations (id, definition, state) VALUES (?, ?, 'on')
    ON CONFLICT DO UPDATE SET definition = excluded.definition`;
  let statements: Statement[] = [[sql, id, JSON.stringify(definition)]];
  if (!isDeepStrictEqual(old?.trigger, trigger)) {
    statements.push(updateAutomation(id, { ...fromNow(trigger), trouble: null }));
    if (old?.trigger.type !== trigger.type) statements.push(dropQueue(id));
    if (trigger.type === 'folder')
      statements = statements.concat(await markPresent(store, id, trigger.folder, includeExisting));
  }
  await save(store, statements);
  return id;
}

const dropQueue = (id: string): Statement => [`DELETE FROM firings WHERE state = 'queued' AND automation = ?`, id];

/** Times that pass in a pause are not caught up. Files that land in it are. */
export async function setPaused(store: Store, id: string, paused: boolean): Promise<void> {
  const { state, trigger } = readAutomation(store, id);
  if (paused === (state !== 'on')) return;
  await save(store, [
    updateAutomation(id, paused ? { state: 'paused' } : { state: 'on', failures: 0, ...fromNow(trigger) }),
  ]);
}

/** A run under way is left to finish. */
export async function removeAutomation(store: Store, id: string): Promise<void> {
  readAutomation(store, id);
  const forget: Statement = ['DELETE FROM file_marks WHERE automation = ?', id];
  await save(store, [updateAutomation(id, { state: 'deleted' }), dropQueue(id), forget]);
}

/** It runs even while paused, which is how a mended automation is tried. */
export async function runNow(store: Store, id: string, file?: string): Promise<void> {
  const { trigger } = readAutomation(store, id);
  const path = file ? resolve(file) : null;
  if (trigger.type === 'folder' && !path) throw new Problem('no-file', 'Choose a file for this automation to work on.');
  if (path && !(await findFile(path))) throw new Problem('no-file', `There is no file at ${path}.`);
  const waiting = `automation = ? AND file IS ? AND (state = 'running' OR state = 'queued' AND cause = 'person')`;
  if (readFirings(store, waiting, id, path).length > 0)
    throw new Problem('already-running', 'It is already under way.');
  // One that is waiting its turn is brought forward, rather than run twice.
  const hurry = `UPDATE firings SET cause = 'person' WHERE state = 'queued' AND automation = ? AND file IS ?`;
  if (await save(store, [[hurry, id, path]])) return;
  await save(store, [insertFiring({ automation: id, cause: 'person', dueAt: Date.now(), file: path })]);
}

function withRun({ store, history }: Host, { makers, staged, ...firing }: Firing) {
  const run = firing.runId && readRun(store, firing.runId) ? history.summary(firing.runId) : undefined;
  return {
    ...firing,
    result: firing.state === 'completed' ? firing.result : null,
    run: run && { id: run.id, status: run.status, paused: run.paused, usage: run.usage, createdAt: run.createdAt },
  };
}

/** Newest first, without what is still queued. */
export function historyOf(host: Host, id: string, limit: number) {
  readAutomation(host.store, id);
  const condition = `automation = ? AND state != 'queued' ORDER BY rowid DESC LIMIT ?`;
  return readFirings(host.store, condition, id, limit).map((firing) => withRun(host, firing));
}

function upcoming({ trigger, state, next }: Automation): number[] {
  if (trigger.type !== 'schedule' || state !== 'on') return [];
  const [now, zone] = [Date.now(), machineZone()];
  return timesAfter(trigger.schedule, Math.max(now, dueAt(trigger.schedule, next, now, zone) - 1), zone, TIMES_SHOWN);
}

export function listAutomations(host: Host) {
  const count = `SELECT count(*) AS queued FROM firings WHERE state = 'queued' AND automation = ?`;
  const lastRun = `automation = ? AND state NOT IN ('queued', 'skipped') ORDER BY rowid DESC LIMIT 1`;
  return readAutomations(host.store).map((automation) => {
    const { next, ...shown } = automation;
    const [running] = readFirings(host.store, `state = 'running' AND automation = ?`, automation.id);
    const last = running ?? readFirings(host.store, lastRun, automation.id)[0];
    return {
      ...shown,
      upcoming: upcoming(automation),
      queued: host.store.all<{ queued: number }>(count, automation.id)[0]?.queued ?? 0,
      last: last && withRun(host, last),
    };
  });
}

export const nextTimes = (schedule: Schedule): number[] => timesAfter(schedule, Date.now(), machineZone(), TIMES_SHOWN);
