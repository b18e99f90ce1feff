import type { Flow, FlowNode, SkillConfig, StartConfig } from './format.ts';
import { inLine } from './graph.ts';

// "Run on many" is a flow, so it counts, resumes and retries like one.

export interface Many {
  /** How the flow finds the skill, and its name for people. */
  skill: string;
  title: string;
  over: 'files' | 'rows';
  /** The skill's fields that each item fills: with the file, or from the column named. */
  fromItem: Record<string, string | undefined>;
  /** Those of the table, in its order. */
  columns: string[];
  /** The name of the combined table, and of the folder beside it. */
  results: string;
  /** The fields that are the same for every item. Their values are in the input `given`. */
  fixed: string[];
  /** A model is told of the item in words. A program gets only its fields. */
  isTold: boolean;
  parallel: number;
}

/**
 * Every item gets a row, in its place, so that the table never looks whole when it is not. A result goes into a file
 * where it is too long for a cell, or for its share of what code may return.
 */
const combining = (folder: string) => `function main({ items, done, failed }) {
  const { mkdirSync, writeFileSync } = require('node:fs');
  const length = done.reduce((sum, result) => sum + result['Run-output'].length, 0);
  const longest = length > 1e7 ? Math.min(1e7 / done.length, 30000) : 30000;
  const inFile = (text, index) => {
    const path = '${folder}/' + (index + 1) + ' result.md';
    mkdirSync('${folder}', { recursive: true });
    writeFileSync(path, text);
    return { Result: text.slice(0, 500) + '… All of it is in ' + path };
  };
  const recordIn = (text) => {
    try {
      const value = JSON.parse(text.replace(/^\\s*\`\`\`(?:json)?|\`\`\`\\s*$/g, ''));
      return value && typeof value === 'object' && !Array.isArray(value) ? value : undefined;
    } catch {}
  };
  const results = new Map(done.map((result) => [result.index, result]));
  const faults = new Map(failed.map(({ index, error }) => [index, error]));
  const rows = items.map((item, index) => {
    const own = typeof item === 'string' ? { File: item } : item;
    const { 'Run-output': text = '', 'Run-files': files = [] } = results.get(index) ?? {};
    const result = text.length > longest ? inFile(text, index) : (recordIn(text) ?? { Result: text });
    const found = results.has(index) ? result : { Problem: faults.get(index).slice(0, 2000) };
    const added = Object.entries({ ...found, ...(files.length > 0 && { Files: files }) });
    return { ...own, ...Object.fromEntries(added.map(([name, value]) => [name in own ? name + ' (new)' : name, value])) };
  });
  return { rows };
}`;

function runNode({ skill, over, fromItem, fixed, isTold }: Many): FlowNode {
  // By position, so that no name of a fixed field is ever read as part of a template.
  const args = [
    ...fixed.map((name, index) => [name, `{{ given[${index}] }}`]),
    ...Object.entries(fromItem).map(([name, column]) => [
      name,
      column ? `{{ item[${JSON.stringify(column)}] }}` : '{{ item }}',
    ]),
  ];
  const told = `{{ note }}\n\n${over === 'files' ? 'Do this for the file {{ item }}' : 'Do this for one row of a table: {{ item }}'}`;
  const config: SkillConfig = {
    skill,
    input: isTold ? told : Object.keys(fromItem).length === 0 ? '{{ item }}' : '',
    args: Object.fromEntries(args),
    apart: over === 'files' ? ['item', 'shared'] : ['shared'],
  };
  return { id: 'run', type: 'skill', name: 'Run', config };
}

export function manyFlow(many: Many): Flow {
  const { title, over, parallel, columns, results } = many;
  const items = over === 'files' ? 'source' : 'Table-output';
  const inputs: StartConfig['inputs'] = [
    { name: 'source', type: over === 'files' ? 'folder' : 'file' },
    { name: 'note', type: 'string' },
    { name: 'given', type: 'list' },
    { name: 'shared', type: 'list' },
  ];
  const read: FlowNode = { id: 'read', type: 'read', name: 'Table', config: { path: '{{ source }}', as: 'rows' } };
  const list = (name: string, source: string) => ({ name, source, type: 'list' as const });
  const name = over === 'files' ? 'Files' : 'Rows';
  return {
    name: title,
    description: '',
    ...inLine([
      { id: 'start', type: 'start', name: 'Start', config: { inputs } },
      ...(over === 'rows' ? [read] : []),
      {
        id: 'each',
        type: 'for',
        name,
        config: {
          list_source: items,
          parallel,
          body: inLine([runNode(many)]),
          collect: ['index', 'Run-output', 'Run-files'],
        },
      },
      {
        id: 'combine',
        type: 'code',
        name: 'Combine the results',
        config: {
          language: 'javascript',
          code: combining(results),
          repeatable: true,
          inputs: [list('items', items), list('done', `${name}-output`), list('failed', `${name}-failed`)],
          outputs: [{ name: 'rows', type: 'list' }],
        },
      },
      {
        id: 'save',
        type: 'table',
        name: 'Save the table',
        config: { rows: 'rows', path: `${results}.xlsx`, columns: [...columns, '*'] },
      },
      { id: 'end', type: 'end', name: 'End', config: {} },
    ]),
  };
}
