import { initial } from './0001-initial.ts';
import { automations } from './0002-automations.ts';

/** In order. A released migration is never edited. */
export const migrations: readonly string[] = [initial, automations];
