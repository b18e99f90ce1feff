import { join } from 'node:path';
import { z } from 'zod';
import type { Failure } from '../base/problem.ts';
import type { BranchView } from '../engine/branch-view.ts';
import { type Ending, ROOT } from '../engine/events.ts';
import { statIfThere } from '../workspace/paths.ts';
import type { History } from './history.ts';
import { TRY_DIFFERENTLY, withoutFiles } from './messages.ts';

const offerSchema = z.discriminatedUnion('offer', [
  z.object({ offer: z.literal('create'), description: z.string() }),
  z.object({ offer: z.literal('improve'), description: z.string(), skill: z.string() }),
]);

/** Only ever a button: nothing happens until the person presses it. */
export type Offer = z.output<typeof offerSchema>;

export interface Reply {
  status: Ending['status'];
  text: string;
  failure?: Failure;
  /** Paths are relative to the workspace. */
  files: { name: string; path: string; size: number }[];
  offers: Offer[];
  /** The titles of the skills that it ran. */
  used: string[];
}

/** One message of the person's, and what came of it. */
export interface Exchange {
  text: string;
  attached: string[];
  reply?: Reply;
}

interface Said extends Omit<Exchange, 'reply'> {
  turn: number;
  ending?: Ending & { at: number };
}

function saidIn(history: History, id: string): Said[] {
  const attached = history.setup(id).attachments.map(({ name, source }) => name || source);
  const said: Said[] = [{ text: history.row(id).input, attached, turn: 0 }];
  for (const event of history.eventsOf(id, ROOT, ['person.said', 'branch.ended', 'branch.reopened'])) {
    const last = said.at(-1) as Said;
    if (event.type !== 'person.said') last.ending = event.type === 'branch.ended' ? event : undefined;
    else if (event.text !== TRY_DIFFERENTLY) {
      const { text, files } = withoutFiles(event.text);
      said.push({ text, attached: files, turn: Number(event.key) });
    }
  }
  return said;
}

/** Each file once, with the reply that left it as it is now. */
async function filesOf(root: string, said: Said[]): Promise<Reply['files'][]> {
  const placed = new Map<string, { index: number; final: boolean; file: Reply['files'][number] }>();
  for (const [index, { ending }] of said.entries()) {
    for (const { path } of ending?.artifacts ?? []) {
      const stats = placed.get(path)?.final ? undefined : await statIfThere(join(root, path));
      if (!stats || !ending) continue;
      const file = { name: path, path, size: stats.size };
      placed.set(path, { index, file, final: Math.floor(stats.mtimeMs) <= ending.at });
    }
  }
  const byReply = Map.groupBy(placed.values(), ({ index }) => index);
  return said.map((_, index) => byReply.get(index)?.map(({ file }) => file) ?? []);
}

/** A run with follow-ups, as messages and replies. */
export async function readConversation(history: History, id: string): Promise<Exchange[]> {
  const said = saidIn(history, id);
  const [root, ...branches] = history.branches(id) as [BranchView, ...BranchView[]];
  const own = join(root.skill, '..');
  const forksOf = Map.groupBy(
    branches.filter(({ parent, status }) => parent === ROOT && status === 'completed'),
    ({ forkKey = '' }) => said.findLastIndex(({ turn }) => turn <= Number.parseInt(forkKey)),
  );
  const offerOf = (view: BranchView) =>
    view.skill === join(own, 'offer.js')
      ? (offerSchema.safeParse(JSON.parse(history.last(id, view.id, 'branch.ended')?.summary ?? '{}')).data ?? [])
      : [];
  const files = await filesOf(history.workspace(id).root, said);

  return said.map(({ text, attached, ending }, index) => {
    const forks = forksOf.get(index) ?? [];
    const reply = ending && {
      status: ending.status,
      text: ending.summary,
      failure: ending.failure,
      files: files[index] ?? [],
      offers: forks.flatMap(offerOf),
      used: [...new Set(forks.filter(({ skill }) => join(skill, '..') !== own).map(({ title }) => title))],
    };
    return { text, attached, reply };
  });
}
