import { toFlow } from '../../../src-main/flow/schema.ts';

export const step = (id, type, config = {}) => ({ id, type, config });
export const prompt = (id, text = 'Think.', more = {}) => step(id, 'llm', { prompt: text, ...more });
export const code = (id, source, more = {}) => step(id, 'code', { code: source, ...more });
export const start = (...inputs) => step('start', 'start', { inputs });
export const end = step('end', 'end');

/** "a b, b c else" as edges. */
export const edges = (text) =>
  text.split(', ').map((each) => {
    const [source, target, source_handle] = each.split(' ');
    return { source, target, source_handle };
  });

/** Without `links`, each node leads to the next. */
export const graph = (nodes, links) => ({
  nodes,
  edges: links ? edges(links) : nodes.slice(1).map(({ id }, index) => ({ source: nodes[index].id, target: id })),
});

export const draft = (nodes, links, more = {}) => toFlow({ name: 'Sample', ...graph(nodes, links), ...more });
