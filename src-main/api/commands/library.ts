import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { Problem } from '../../base/problem.ts';
import { permissionOf } from '../../engine/permissions.ts';
import type { GrantKind } from '../../inbox/grants.ts';
import { usesModel } from '../../library/uses-model.ts';
import { command, count, desktopOf, name, path, PEOPLE, WINDOW } from '../command.ts';
import { previewFile } from '../preview.ts';

const LISTED_FILES = 500;

const switching = (kind: GrantKind) =>
  command(PEOPLE, { id: name, enabled: z.boolean() }, async ({ id, enabled }, { library, grants }) => {
    const skill = await library.load(id);
    const permission = permissionOf(skill, kind);
    await (enabled ? grants.give(permission, skill.title) : grants.revoke(permission));
  });

export const libraryCommands = {
  'library.list': command(
    PEOPLE,
    { type: z.enum(['builtin', 'custom', 'system']).optional(), limit: count.optional(), offset: count.optional() },
    (options, { library }) => library.list(options),
  ),

  /** Throws for a skill that cannot run; its summary in the list says why. */
  'library.get': command(PEOPLE, { id: name }, async ({ id }, { library, grants }) => {
    const skill = await library.load(id);
    return {
      ...skill,
      files: await library.files(skill, LISTED_FILES),
      /** Only a custom channel can be switched. */
      enabled: skill.kind === 'channel' && !skill.trusted ? grants.has(permissionOf(skill, 'channel')) : undefined,
      usesModel: usesModel(skill),
      appliesUnasked: grants.has(permissionOf(skill, 'apply')),
    };
  }),

  'library.example': command(PEOPLE, { id: name }, async ({ id }, { library, store }) => {
    const { exampleOf } = await import('../../library/example.ts');
    return exampleOf(await library.load(id), join(store.home, 'examples'));
  }),

  'library.preview': command(WINDOW, { id: name, path }, async ({ id, path }, { library }) => {
    const skill = await library.load(id);
    const files = await library.files(skill, LISTED_FILES);
    if (!files.some((file) => file.path === path))
      throw new Problem('file-not-found', `This skill has no file ${path}.`);
    return previewFile(join(skill.folder, path));
  }),

  /** Shows a skill's file, broken or not, or without an id the folder of the user's skills. */
  'library.reveal': command(WINDOW, { id: name.optional() }, async ({ id }, runtime) => {
    if (id === undefined) {
      const folder = join(runtime.store.home, 'skills');
      await mkdir(folder, { recursive: true });
      return desktopOf(runtime).openPath(folder);
    }
    const skill = (await runtime.library.list()).find((each) => each.id === id);
    if (!skill) throw new Problem('skill-not-found', `There is no skill named ${id}.`);
    return desktopOf(runtime).revealPath(skill.path);
  }),

  'library.enableChannel': switching('channel'),

  /** Lets the skill apply its changes without a review. Undo still works. */
  'library.applyUnasked': switching('apply'),
};
