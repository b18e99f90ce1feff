import type { FlowNode, FlowReport } from '../format.ts';

export const named = ({ name }: { name: string }): string => `“${name}”`;

export const either = (words: readonly string[]): string =>
  new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(words);

/** Gathers a report, in which nothing is said twice. */
export class Findings {
  readonly report: FlowReport = { errors: [], warnings: [] };
  readonly #said = new Set<string>();

  error(code: string, node: FlowNode | null, message: string): void {
    this.#add('errors', code, node, message);
  }

  warn(code: string, node: FlowNode | null, message: string): void {
    this.#add('warnings', code, node, message);
  }

  #add(list: keyof FlowReport, code: string, node: FlowNode | null, message: string): void {
    const key = `${code} ${node?.id} ${message}`;
    if (!this.#said.has(key)) this.report[list].push({ code, node_id: node?.id ?? null, message });
    this.#said.add(key);
  }
}

/** The items whose key an earlier one has. */
export function repeats<Item>(items: Item[], keyOf: (item: Item) => string): Item[] {
  const seen = new Set<string>();
  return items.filter((item) => seen.size === seen.add(keyOf(item)).size);
}
