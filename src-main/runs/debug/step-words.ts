import { allNodes } from '../../flow/graph.ts';
import type { Flow, Variables } from '../../flow/format.ts';
import { describeTally } from '../../flow/summary.ts';
import type { JournalEvent } from '../../engine/events.ts';
import { type Happening, isPause, Replay } from './happenings.ts';
import { requestOf, shown } from './step-detail.ts';

/** A line of a log, and the text that goes with it. */
export interface LogEntry {
  line: string;
  text?: string;
}

const listed = (values: Variables = {}) =>
  shown(values)
    .map(({ name, text }) => `${name}: ${text}`)
    .join('\n');

function entriesOf(happening: Happening): LogEntry[] {
  switch (happening.type) {
    case 'began':
      return [{ line: 'began' }];
    case 'counted':
      return [{ line: describeTally(happening.tally) }];
    case 'requested': {
      if (isPause(happening.effect)) return [{ line: 'paused at a breakpoint' }];
      const { text, given } = requestOf(happening.effect);
      return [{ line: 'was given', text: [text, listed(given)].filter(Boolean).join('\n\n') }].filter(
        ({ text }) => text,
      );
    }
    case 'reported': {
      const { child, job } = happening;
      const streams = (['stdout', 'stderr'] as const).filter((stream) => job?.[stream]);
      return [
        ...(child ? [{ line: `was answered by ${child}` }] : []),
        ...streams.map((stream) => ({ line: `printed on ${stream}`, text: job?.[stream].trimEnd() })),
      ];
    }
    case 'ended': {
      const { status, handle = 'out', error, produced } = happening;
      return [{ line: handle === 'out' ? status : `${status}, by “${handle}”`, text: error ?? listed(produced) }];
    }
    default:
      return [];
  }
}

/** Tells what each event of a flow's branch meant for its steps. It must be given them all, in order. */
export function stepTeller(flow: Flow): (event: JournalEvent) => LogEntry[] {
  const replay = new Replay(flow);
  const names = new Map(allNodes(flow).map(({ id, name }) => [id, name]));
  return (event) =>
    replay.take(event).flatMap((happening) => {
      const { at, node, index } = happening;
      const item = index === undefined ? '' : `, item ${index + 1}`;
      const subject = `${new Date(at).toISOString().slice(11)} “${names.get(node)}”${item}`;
      return entriesOf(happening).map(({ line, text }) => ({ line: `${subject}: ${line}`, text }));
    });
}
