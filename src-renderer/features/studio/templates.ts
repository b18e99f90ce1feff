import type { Edge, Flow } from '../../../src-main/api/types.ts';

const chain = (...ids: string[]): Edge[] =>
  ids.slice(1).map((target, index) => ({ source: ids[index] as string, target, source_handle: 'out' }));

const blank: Omit<Flow, 'name'> = {
  description: '',
  nodes: [
    { id: 'start-1', type: 'start', name: 'Start', config: { inputs: [] } },
    { id: 'end-1', type: 'end', name: 'End', config: {} },
  ],
  edges: chain('start-1', 'end-1'),
};

const table: Omit<Flow, 'name'> = {
  description: 'Reads each receipt or invoice in a folder, asks about those over 500, and saves a table of them.',
  nodes: [
    {
      id: 'start-1',
      type: 'start',
      name: 'Start',
      config: { inputs: [{ name: 'folder', type: 'folder', description: 'The folder of receipts or invoices' }] },
    },
    {
      id: 'for-1',
      type: 'for',
      name: 'Each file',
      config: {
        list_source: 'folder',
        collect: ['item', 'seller', 'date', 'amount'],
        body: {
          nodes: [
            {
              id: 'llm-1',
              type: 'llm',
              name: 'Read the details',
              config: {
                prompt: 'Read this receipt or invoice, and give the details that are asked for.',
                files: ['item'],
                tools: 'read',
                outputs: [
                  { name: 'seller', type: 'string' },
                  { name: 'date', type: 'string', description: 'As year-month-day' },
                  { name: 'amount', type: 'float', description: 'The total, with tax' },
                ],
              },
            },
            {
              id: 'if-1',
              type: 'if',
              name: 'Is it large?',
              config: { conditions: [{ variable: 'amount', operator: '>', value: 500 }] },
            },
            {
              id: 'ask-1',
              type: 'ask',
              name: 'Ask me',
              config: { question: '{{ seller }} charged {{ amount }} in {{ item }}. Keep it?' },
            },
          ],
          edges: [...chain('llm-1', 'if-1'), { source: 'if-1', target: 'ask-1', source_handle: 'if' }],
        },
      },
    },
    { id: 'table-1', type: 'table', name: 'Save a table', config: { rows: 'Each-file-output', path: 'Results.xlsx' } },
    { id: 'end-1', type: 'end', name: 'End', config: {} },
  ],
  edges: chain('start-1', 'for-1', 'table-1', 'end-1'),
};

const approval: Omit<Flow, 'name'> = {
  description: 'Writes a reply to a message, and asks for your approval.',
  nodes: [
    {
      id: 'start-1',
      type: 'start',
      name: 'Start',
      config: { inputs: [{ name: 'message', type: 'string', description: 'The message to reply to' }] },
    },
    {
      id: 'llm-1',
      type: 'llm',
      name: 'Write a reply',
      config: {
        prompt: 'Write a short, friendly reply to this message:\n\n{{ message }}',
        tools: 'none',
        outputs: [{ name: 'reply', type: 'string' }],
      },
    },
    { id: 'ask-1', type: 'ask', name: 'Ask me', config: { question: 'Is this reply all right?\n\n{{ reply }}' } },
    { id: 'end-1', type: 'end', name: 'End', config: { summary: '{{ reply }}' } },
  ],
  edges: chain('start-1', 'llm-1', 'ask-1', 'end-1'),
};

/** What a new flow can start from. Steps are given their places when it is opened. */
export const TEMPLATES = { blank, table, approval };
