import * as fc from 'fast-check';
import { produce } from 'immer';
import { describe, expect, it } from 'vitest';
import { toFlow } from '../../../src-main/flow/schema.ts';
import { checkFlow } from '../../../src-main/flow/validate/index.ts';
import { visibleTo } from '../../../src-renderer/features/flows/given.ts';
import { copyOf, freshCopy, paste } from '../../../src-renderer/features/flows/model/clipboard.ts';
import { addNewStep } from '../../../src-renderer/features/flows/model/defaults.ts';
import * as edits from '../../../src-renderer/features/flows/model/edits.ts';
import { boxOf, overlap } from '../../../src-renderer/features/flows/model/geometry.ts';
import { allGraphs, allNodes, locate } from '../../../src-renderer/features/flows/model/graph.ts';
import { History } from '../../../src-renderer/features/flows/model/history.ts';
import { placed, tidied } from '../../../src-renderer/features/flows/model/layout.ts';
import { followFields, renameField, renameIn } from '../../../src-renderer/features/flows/model/uses.ts';
import { constantOf, fieldName } from '../../../src-renderer/features/flows/panel/typed.ts';
import { STEP_TYPES } from '../../../src-renderer/features/flows/words.ts';
import { TEMPLATES } from '../../../src-renderer/features/studio/templates.ts';

const from = (template) => placed({ name: 'Test', ...TEMPLATES[template] });
const check = (flow) => checkFlow(toFlow(flow));
const edit = (flow, change) =>
  produce(
    produce(flow, (draft) => void change(draft)),
    (draft) => followFields(flow, draft),
  );
const configOf = (flow, id) => locate(flow, id).node.config;
const ways = ({ edges }) => edges.map(({ source, source_handle, target }) => `${source} ${source_handle} ${target}`);
const overlaps = ({ nodes }) => nodes.some((a) => nodes.some((b) => a !== b && overlap(boxOf(a), boxOf(b))));

function add(flow, type, selected) {
  const spot = edits.spotFor(flow, type, selected);
  let id;
  const trial = edit(flow, (draft) => (id = addNewStep(draft, type, spot, [])));
  return edit(flow, (draft) => addNewStep(draft, type, spot, visibleTo(trial, id, check(trial))));
}

it.each(Object.keys(TEMPLATES))('the %s template is sound', (name) => {
  expect(check(from(name)).report.errors).toEqual([]);
  expect(allGraphs(from(name)).some(overlaps)).toBe(false);
});

describe('adding steps', () => {
  it('needs only fields and a limit to go from a folder to a table', () => {
    let flow = add(add(from('blank'), 'for'), 'llm', 'for-1');
    flow = edit(flow, (draft) => edits.configure(draft, 'llm-1', { outputs: [{ name: 'sum', type: 'float' }] }));
    flow = add(add(add(flow, 'if', 'llm-1'), 'ask', 'if-1'), 'table', 'ask-1');
    flow = edit(flow, (draft) => (configOf(draft, 'if-1').conditions[0].value = 500));
    expect(check(flow).report.errors).toEqual([]);
    expect(configOf(flow, 'for-1').collect).toEqual(['item', 'sum']);
    expect(configOf(flow, 'table-1').rows).toBe('For-each-output');
    expect(allGraphs(flow).some(overlaps)).toBe(false);
  });

  it('gives Code that is sound as it comes', () => {
    expect(check(add(add(from('blank'), 'code'), 'code')).report.errors).toEqual([]);
  });

  it('never leaves a loose edge, a repeated id or a nested loop', () => {
    const moves = fc.array(fc.tuple(fc.constantFrom(...STEP_TYPES.slice(1), 'remove', 'paste'), fc.nat()), {
      maxLength: 12,
    });
    const property = fc.property(moves, (list) => {
      let flow = from('table');
      for (const [move, pick] of list) {
        const { id } = allNodes(flow)[pick % allNodes(flow).length];
        const copy = freshCopy(flow, copyOf(flow, [id]));
        if (move === 'remove') flow = edit(flow, (draft) => edits.removeSteps(draft, [id]));
        else if (move !== 'paste') flow = add(flow, move, id);
        else if (copy.nodes.length) flow = edit(flow, (draft) => paste(draft, copy, id));
      }
      const faults = check(flow).report.errors.filter(({ code }) =>
        /EDGE|DUPLICATE_NODE|NESTED|CYCLE|NO_START/.test(code),
      );
      expect(faults).toEqual([]);
      expect(allGraphs(tidied(flow)).some(overlaps)).toBe(false);
    });
    fc.assert(property, { seed: 6, numRuns: 12 });
  });
});

describe('edges', () => {
  it('joins the neighbours of a deleted step, and keeps the only Start', () => {
    const flow = edit(from('approval'), (draft) => edits.removeSteps(draft, ['start-1', 'llm-1', 'ask-1']));
    expect(ways(flow)).toEqual(['start-1 out end-1']);
  });

  it('makes one that leads back "try again", and refuses those that cannot be', () => {
    const flow = from('table');
    expect(edits.edgeFor(flow, 'ask-1', 'out', 'llm-1').source_handle).toBe('retry');
    expect(edits.edgeFor(flow, 'if-1', 'else', 'llm-1')).toBe('circle');
    expect(edits.edgeFor(flow, 'ask-1', 'out', 'end-1')).toBe('across');
    expect(edits.edgeFor(flow, 'for-1', 'out', 'start-1')).toBe('start');
  });

  it('stays with its condition when an If changes', () => {
    const body = (flow) => ways(configOf(flow, 'for-1').body);
    const [large] = configOf(from('table'), 'if-1').conditions;
    const cases = edit(from('table'), (draft) => {
      edits.reshapeIf(draft, 'if-1', { branch_mode: 'multi', conditions: [large, large] });
      edits.connect(draft, { source: 'if-1', source_handle: 'if-2', target: 'other' });
    });
    expect(body(cases)).toContain('if-1 if-1 ask-1');
    const fewer = edit(cases, (draft) => edits.reshapeIf(draft, 'if-1', { conditions: [large] }, 0));
    expect(body(fewer)).toEqual(['llm-1 out if-1', 'if-1 if-1 other']);
  });
});

describe('names', () => {
  it('follows a renamed field into conditions, questions and columns', () => {
    const flow = edit(from('table'), (draft) => renameField(draft, 'llm-1', 2, 'sum'));
    expect(JSON.stringify(flow)).not.toContain('amount');
    expect(configOf(flow, 'for-1').collect).toEqual(['item', 'seller', 'date', 'sum']);
    expect(check(flow).report.errors).toEqual([]);
  });

  it('changes whole names only, and only between braces', () => {
    const node = { type: 'llm', config: { prompt: 'a {{a}} {{ a.a }} {{ a[0] }} {{ a-2 }} {{ ba }}' } };
    renameIn(node, new Map([['a', 'z']]));
    expect(node.config.prompt).toBe('a {{z}} {{ z.a }} {{ z[0] }} {{ a-2 }} {{ ba }}');
  });

  it('reads names and numbers as people type them', () => {
    expect(fieldName('total', { isAnswer: true })).toBe('total');
    expect(['Due date ', 'total', '2nd', 'é'].map((typed) => fieldName(typed))).toEqual([
      'Due-date',
      'total-value',
      undefined,
      undefined,
    ]);
    expect(['５００', '12.', '1,000', ''].map((typed) => constantOf(typed, true))).toEqual([500, 12, '1,000', '']);
    expect(constantOf('007', false)).toBe('007');
  });
});

it('undoes a run of typing as one, until there is a pause', () => {
  const history = new History();
  history.record('', 'prompt', 0);
  history.record('a', 'prompt', 100);
  history.record('ab', 'prompt', 9000);
  expect(history.travel('back', 'abc')).toBe('ab');
  expect(history.travel('back', 'ab')).toBe('');
  expect(history.travel('forward', '')).toBe('ab');
});
