import { join, resolve } from 'node:path';
import { z } from 'zod';
import type { Workspace } from '../../workspace/workspace.ts';
import { command, count, desktopOf, name, path, PEOPLE, text, WINDOW } from '../command.ts';

const EVENTS_PER_PAGE = 500;
const LISTED_FILES = 500;

const id = name;
const branch = name.optional();
const positive = z.number().int().min(1);

export const limits = z.object({
  budgetUsd: z.number().min(0).optional(),
  maxTokens: positive.optional(),
  maxTurns: positive.optional(),
  maxDepth: count.optional(),
  concurrency: positive.optional(),
  timeoutSeconds: z.number().positive().optional(),
});

export const attachments = z.array(path).max(1000, 'Attach at most 1,000 items, or the folder that holds them.');

const contentAt = async (workspace: Workspace, path: string) => workspace.contentOf(await workspace.find(path));

export const runCommands = {
  /** Resolves with the run's id once it is on record. */
  'runs.start': command(
    PEOPLE,
    {
      skill: name,
      input: text.optional(),
      args: z.record(z.string(), z.union([text, z.number(), z.boolean()])).optional(),
      attachments: attachments.optional(),
      workspace: path.optional(),
      model: name.optional(),
      limits: limits.optional(),
    },
    async (request, runtime) => (await runtime.runs()).start(request, runtime.preferences.limits()),
  ),

  'runs.list': command(
    PEOPLE,
    {
      query: z.string().max(500).optional(),
      skill: name.optional(),
      unfinished: z.boolean().optional(),
      limit: count.optional(),
      offset: count.optional(),
    },
    (filter, { history }) => history.list(filter),
  ),

  'runs.get': command(PEOPLE, { id, afterSeq: count.optional() }, ({ id, afterSeq }, { history }) =>
    history.detail(id, afterSeq),
  ),

  /** A page of one branch's events. `more` says to ask again. */
  'runs.events': command(
    PEOPLE,
    { id, branch: name, afterSeq: count.optional() },
    ({ id, branch, afterSeq }, { history }) => {
      const events = history.events(id, branch, afterSeq, EVENTS_PER_PAGE);
      return { events, more: events.length === EVENTS_PER_PAGE };
    },
  ),

  /** The next piece of a job's raw terminal output. */
  'runs.log': command(
    PEOPLE,
    { id, log: z.string().regex(/^\w+\.log$/), offset: count },
    async ({ id, log, offset }, { history }) => {
      const { readLog } = await import('../../executor/index.ts');
      return readLog(join(history.folder(history.row(id).id).logs, log), offset);
    },
  ),

  /** The files that the run has made or changed so far, with paths relative to its workspace. */
  'runs.files': command(PEOPLE, { id }, ({ id }, { history }) => history.workspace(id).produced(LISTED_FILES)),

  /** The path `.` is the workspace itself. Saving resolves with the copy's path, unless cancelled. */
  'runs.useFile': command(
    WINDOW,
    { id, path, action: z.enum(['open', 'reveal', 'save']) },
    async ({ id, path, action }, runtime) => {
      const file = await contentAt(runtime.history.workspace(id), path);
      const desktop = desktopOf(runtime);
      if (action === 'save') return desktop.saveCopy(file);
      await (action === 'open' ? desktop.openPath(file) : desktop.revealPath(file));
      return undefined;
    },
  ),

  /** Without a branch, the whole run, or what is left of it in the background. */
  'runs.stop': command(PEOPLE, { id, branch }, async ({ id, branch }, runtime) =>
    (await runtime.runs()).stop(id, branch),
  ),

  'runs.pause': command(PEOPLE, { id }, async ({ id }, runtime) => (await runtime.runs()).setPaused(id, true)),

  'runs.resume': command(PEOPLE, { id }, async ({ id }, runtime) => (await runtime.runs()).resume(id)),

  /** Resolves with the id of the run that carries on, which may be a new one. */
  'runs.retry': command(PEOPLE, { id, branch, model: name.optional() }, async ({ id, branch, model }, runtime) =>
    (await runtime.runs()).retry(id, branch, model),
  ),

  /** Resolves with the id of the new run. */
  'runs.rerun': command(PEOPLE, { id, branch }, async ({ id, branch }, runtime) =>
    (await runtime.runs()).rerun(id, branch),
  ),

  'runs.followUp': command(
    PEOPLE,
    { id, text: text.trim(), attachments: attachments.optional() },
    async ({ id, text, attachments }, runtime) => (await runtime.runs()).followUp(id, text, attachments),
  ),

  /** Resolves with the folder written. With `inside`, that is a new one within the given folder. */
  'runs.export': command(
    PEOPLE,
    { id, folder: path, inside: z.boolean().optional() },
    async ({ id, folder, inside }, { history, store }) => {
      const { exportRun } = await import('../../runs/export.ts');
      const target = resolve(folder, inside ? `skillbook-run-${history.row(id).id}` : '');
      await exportRun({ history, store }, id, target);
      return target;
    },
  ),
};
