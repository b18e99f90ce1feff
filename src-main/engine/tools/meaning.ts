import { stat } from 'node:fs/promises';
import { posix } from 'node:path';
import { z } from 'zod';
import { Problem, toFailure } from '../../base/problem.ts';
import { untilAborted } from '../../base/waiting.ts';
import { isOwnFile } from '../../flow/folders.ts';
import { listTree } from '../../workspace/listing.ts';
import type { Branch } from '../branch.ts';
import { path } from './file-step.ts';
import { asJson, defineTool } from './tool.ts';

const MOST_FILES = 10_000;
/** About what the model reads in a minute. */
const PASSAGES_A_MINUTE = 1000;

async function filesAt({ context: { workspace } }: Branch, path: string): Promise<string[]> {
  const real = await workspace.find(path);
  const name = workspace.nameOf(real);
  if (!(await stat(real)).isDirectory()) return [name];
  const found = await listTree(real, MOST_FILES, isOwnFile);
  if (found.length > MOST_FILES)
    throw new Problem('too-large', `The folder ${path} has more than 10,000 files. Choose a part of it.`);
  return found.map((file) => posix.join(name, file.path));
}

/** False where the model is not here and the person does not want it. */
async function obtainModel(branch: Branch, key: string): Promise<boolean> {
  const { hasModel, MODEL_BYTES, modelFolder } = await import('../../library/search/model.ts');
  if (await hasModel(modelFolder(branch.context.home))) return true;
  const { decision } = await branch.ask(`meaning:${key}`, {
    kind: 'install',
    title: `Download the search model (${Math.round(MODEL_BYTES / 1e6)} MB)?`,
    body: 'It finds passages that mean what you ask, even in other words. It is downloaded once and runs on this computer, so your files go nowhere.',
    labels: { approve: 'Download', reject: 'Search by words' },
  });
  if (decision !== 'approved') return false;
  await untilAborted(branch.context.setUpMeaning(), branch.signal);
  return true;
}

const search_files = defineTool({
  description: 'Find the passages of a folder or file that fit a question, by meaning and by words.',
  input: z.object({
    path,
    query: z.string().trim().min(1),
    limit: z.coerce.number().int().min(1).max(200).default(10),
  }),
  needsFiles: true,
  codeOnly: true,
  async run({ path, query, limit }, branch, key) {
    const { home, workspace } = branch.context;
    const { FileSearch } = await import('../../library/search/files.ts');
    const search = new FileSearch(home, branch.signal);
    const files = await filesAt(branch, path);
    let fault: string | undefined;
    const orWords = (error: unknown): undefined => {
      branch.signal.throwIfAborted();
      fault = toFailure(error).message;
    };
    const byMeaning = async () => {
      const minutes = Math.round(search.unembedded / PASSAGES_A_MINUTE);
      const text = `Learning new text, which takes about ${minutes} minutes. The next search of it will be quick.`;
      if (minutes > 1) branch.record({ type: 'branch.noted', text });
      await search.embed();
      return search.find(query, true, limit);
    };

    // The question comes before the slow part, while the person is still there.
    const hasModel = files.length > 0 && (await obtainModel(branch, key).catch(orWords));
    await search.add(files, async (file) => workspace.contentOf(await workspace.find(file)));
    const found = hasModel ? await byMeaning().catch(orWords) : undefined;
    const passages = found ?? (await search.find(query, false, limit));
    return asJson({ passages, by: found ? 'meaning' : 'words', fault, read: search.read.size, unread: search.unread });
  },
});

export const meaningTools = { search_files };
