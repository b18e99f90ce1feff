import { z } from 'zod';
import { command, count, name, path, WINDOW } from '../command.ts';
import { previewFile } from '../preview.ts';

export const previewCommands = {
  /** One sheet or page of a run's file. */
  'runs.previewPart': command(
    WINDOW,
    { id: name, path, sheet: z.string().max(200).optional(), page: count.optional() },
    async ({ id, path, ...part }, { history }) => {
      const workspace = history.workspace(id);
      return previewFile(await workspace.contentOf(await workspace.find(path)), part);
    },
  ),
};
