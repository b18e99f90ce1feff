import { z } from 'zod';
import { command, name, path, PEOPLE } from '../command.ts';

const executor = () => import('../../executor/index.ts');
const space = () => import('../../runs/space.ts');

export const safetyCommands = {
  'sandbox.status': command(PEOPLE, {}, async () => (await executor()).sandboxStatus()),

  'sandbox.setUp': command(PEOPLE, {}, async () => (await executor()).setUpSandbox()),

  /** The lasting ones. What is allowed once ends with its run. */
  'grants.list': command(PEOPLE, {}, (_, { grants }) => grants.list()),

  'grants.revoke': command(
    PEOPLE,
    { owner: path, kind: z.enum(['host', 'path', 'apply', 'channel', 'server', 'tool']), target: z.string() },
    (permission, { grants }) => grants.revoke(permission),
  ),

  /** `setId` is a request's `changeSet`, or that of a run's `changes`. */
  'changes.get': command(PEOPLE, { id: name, setId: name }, ({ id, setId }, { history }) =>
    history.workspace(id).changes.get(setId),
  ),

  'changes.diff': command(PEOPLE, { id: name, setId: name, changeId: name }, ({ id, setId, changeId }, { history }) =>
    history.workspace(id).changes.diff(setId, changeId),
  ),

  /** What is in effect of a run's changes, and what could not be applied or undone. */
  'changes.status': command(PEOPLE, { id: name }, ({ id }, { history }) => history.workspace(id).changes.status()),

  /** Tries the conflicts of the last accepted set once more. */
  'changes.applyAgain': command(PEOPLE, { id: name }, async ({ id }, runtime) =>
    (await runtime.runs()).alterFiles(id, 'apply-again'),
  ),

  'runs.undo': command(PEOPLE, { id: name }, async ({ id }, runtime) => (await runtime.runs()).alterFiles(id, 'undo')),

  /** In bytes. */
  'space.measure': command(PEOPLE, {}, async (_, runtime) => (await space()).measureSpace(runtime)),

  /** `files` drops the copies of attachments and the logs, and keeps results; `undo` gives up Undo for past runs. */
  'space.free': command(PEOPLE, { what: z.enum(['files', 'undo', 'examples']) }, async ({ what }, runtime) =>
    (await space()).freeSpace(runtime, what),
  ),
};
