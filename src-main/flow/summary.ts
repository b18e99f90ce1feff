import type { Field, FlowNode, Graph, Variables } from './format.ts';
import { layoutOf, reachableFrom } from './graph.ts';
import type { Tally } from './protocol.ts';
import type { Scope, Step } from './state.ts';
import { asText } from './templates.ts';

const VALUE_LENGTH = 100_000;

const shortened = (text: string): string =>
  text.length <= VALUE_LENGTH
    ? text
    : `${text.slice(0, VALUE_LENGTH)}… (${text.length - VALUE_LENGTH} more characters are not shown)`;

/** What a step has to tell of the values that it gave, and the files among them. */
export function told(fields: Pick<Partial<Field>, 'name' | 'type'>[], values: Variables): Pick<Step, 'says' | 'files'> {
  const text = (name = '') => shortened(asText(values[name] ?? null));
  const [only] = fields;
  const isProse = fields.length === 1 && only?.type === 'string';
  return {
    says: isProse ? text(only.name) : fields.map(({ name }) => `- **${name}**: ${text(name)}`).join('\n'),
    files: fields.flatMap(({ name, type }) => (type === 'file' ? text(name) || [] : [])),
  };
}

export function describeTally({ total, done, failed, rejected }: Tally): string {
  const rest = [failed > 0 && `${failed} failed`, rejected > 0 && `${rejected} rejected`];
  return [`${done} of ${total} done`, ...rest.filter(Boolean)].join(', ');
}

/** Those of the last steps lead, since they are what a flow is run for. */
export const filesOf = (graph: Graph, { steps }: Scope): string[] =>
  layoutOf(graph)
    .order.toReversed()
    .flatMap(({ id }) => steps[id]?.files ?? []);

/** The End node's own text, or else the last word of each branch. What a loop left undone is never kept quiet. */
export function summaryOf(graph: Graph, { steps }: Scope): string {
  const said = ({ id }: FlowNode) => steps[id]?.says?.trim() ?? '';
  const speakers = layoutOf(graph).order.filter(said);
  const ends = speakers.filter(({ type }) => type === 'end');
  const isLast = ({ id }: FlowNode) => {
    const after = reachableFrom(graph, [id]);
    return !speakers.some((other) => other.id !== id && after.has(other.id));
  };
  const reports = graph.nodes.flatMap(({ id }) => {
    const { report } = steps[id] as Step;
    return report && (report.isUrgent || ends.length === 0) ? report.text : [];
  });
  return [...(ends.length > 0 ? ends : speakers.filter(isLast)).map(said), ...reports].join('\n\n') || 'Done.';
}
