import { z } from 'zod';
import { command, count, PEOPLE } from '../command.ts';

const spending = () => import('../../runs/automations/spending.ts');

export const spendingCommands = {
  'spending.byDay': command(PEOPLE, { days: count.min(1).max(366).default(30) }, async ({ days }, { store }) =>
    (await spending()).spendingByDay(store, days),
  ),

  /** The daily cap on automations, and what they have spent today. */
  'spending.cap': command(PEOPLE, {}, async (_, { store }) => {
    const { dailyCap, automatedToday } = await spending();
    return { capUsd: dailyCap(store).get(), spentUsd: automatedToday(store) };
  }),

  'spending.setCap': command(PEOPLE, { capUsd: z.number().min(0).nullable() }, async ({ capUsd }, { store }) =>
    (await spending()).dailyCap(store).set(capUsd),
  ),
};
