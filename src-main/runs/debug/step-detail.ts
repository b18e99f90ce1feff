import { clip } from '../../base/text.ts';
import type { JobResult } from '../../executor/types.ts';
import type { Value, Variables } from '../../flow/format.ts';
import type { Effect } from '../../flow/protocol.ts';
import { promptText } from '../../flow/wording.ts';
import { type Happening, isPause } from './happenings.ts';

const SHOWN_LENGTH = 20_000;
const ONE_LINE = 60;
const SHOWN_TRIES = 20;

export interface ShownValue {
  name: string;
  /** Of a long value, its start and end. */
  text: string;
}

/** One piece of work that a step asked for. */
export interface Try {
  /** Also the `forkKey` of a prompt's or skill's branch. */
  key: string;
  number: number;
  type: Effect['type'];
  /** Its prompt, question or path. */
  text?: string;
  given: ShownValue[];
  logs: string[];
  job?: JobResult;
  error?: string;
}

export function textOf(value: Value): string {
  if (typeof value === 'string') return value;
  const spread = JSON.stringify(value, null, 2);
  return spread.length > ONE_LINE ? spread : spread.replace(/(,?)\n */g, (_, comma: string) => comma && ', ');
}

export const shown = (values: Variables): ShownValue[] =>
  Object.entries(values).map(([name, value]) => ({ name, text: clip(textOf(value), SHOWN_LENGTH) }));

export function requestOf(effect: Effect): { text?: string; given?: Variables } {
  switch (effect.type) {
    case 'prompt':
      return { text: promptText(effect), given: effect.files.length > 0 ? { files: effect.files.join('\n') } : {} };
    case 'code':
      return { given: effect.params };
    case 'ask':
      return { text: effect.question };
    case 'skill':
      return { text: effect.input, given: effect.args };
    default:
      return { text: effect.path };
  }
}

function triesOf(story: Happening[]): Try[] {
  const tries: Try[] = [];
  for (const happening of story) {
    const last = tries.at(-1);
    if (happening.type === 'requested' && !isPause(happening.effect)) {
      const { effect } = happening;
      const { text, given = {} } = requestOf(effect);
      if (last && effect.type === 'prompt') last.error ??= effect.correction?.error;
      const asked = { text: text && clip(text, SHOWN_LENGTH), given: shown(given) };
      tries.push({ key: effect.key, number: tries.length + 1, type: effect.type, ...asked, logs: [] });
    } else if (!last) continue;
    else if (happening.type === 'logged') last.logs.push(happening.log);
    else if (happening.type === 'reported' && happening.job) last.job = happening.job;
    else if (happening.type === 'ended') last.error ??= happening.error;
  }
  return tries.slice(-SHOWN_TRIES);
}

/** All that there is to see of one step, for one item. */
export function detailOf(story: Happening[]) {
  const began = story.findLast((happening) => happening.type === 'began');
  const last = story.findLast((happening) => happening.type !== 'counted');
  const ended = last?.type === 'ended' ? last : undefined;
  return {
    tries: triesOf(story),
    error: ended?.error,
    produced: shown(ended?.produced ?? {}),
    /** As they were when it began. */
    variables: shown(began?.variables ?? {}),
  };
}
