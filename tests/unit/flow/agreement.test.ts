import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { sha256 } from '../../../src-main/base/text.ts';
import { flowIn, stepIn } from '../../support/exported-flow.ts';
import { code, end, flow, flowSkill, graph, llm, node, start, when } from '../../support/flow-builder.ts';
import { tempFolder } from '../../support/folders.ts';
import { startHarness } from '../../support/harness.ts';
import { answer } from '../../support/scripted-model.ts';

const FLOWS = Number(process.env.AGREEMENT_FLOWS ?? 6);

const from = (source) => ({ n: { type: 'int', source } });
const CHECK = `function main({ n }) { if (n % 3 === 0) throw new Error(n + ' will not do'); return { result: n + 1 }; }`;
const ask = (id, last, more) => llm(id, `Step ${id} after {{ ${last} }}.`, { [id]: 'int' }, { tools: 'none', ...more });

/** Each takes a number in the variable `last`, and gives the nodes and paths from `id` to one that gives `out`. */
const PARTS = {
  prompt: (id, last) => ({ nodes: [ask(id, last)], paths: [], exit: id, out: id }),
  checked: (id, last) => ({
    nodes: [ask(id, last), code(`${id}c`, CHECK, from(id), { [`${id}v`]: 'int' })],
    paths: [`${id} > ${id}c`],
    exit: `${id}c`,
    out: `${id}v`,
  }),
  mended: (id, last) => ({
    nodes: [
      llm(id, `Step ${id} after {{ ${last} }}.`),
      code(`${id}c`, CHECK, { n: 'int' }, { [`${id}v`]: 'int' }, { error_branch: true }),
      llm(`${id}f`, `Mend {{ ${id}c-error-message }}.`, {}, { retries: 3 }),
    ],
    paths: [`${id} > ${id}c`, `${id}c:error > ${id}f:retry > ${id}c`],
    exit: `${id}c`,
    out: `${id}v`,
  }),
  ...Object.fromEntries(
    [
      ['choice', 'if', 'else'],
      ['parallel', 'out', 'out'],
    ].map(([kind, one, other]) => [
      kind,
      (id, last) => ({
        nodes: [
          kind === 'choice' ? when(id, last, '>', 50) : ask(id, last),
          ask(`${id}a`, last),
          ask(`${id}b`, last),
          node(`${id}j`, 'aggregate', { output_type: 'int' }),
        ],
        paths: [`${id}:${one} > ${id}a > ${id}j`, `${id}:${other} > ${id}b > ${id}j`],
        exit: `${id}j`,
        out: `${id}j-output`,
      }),
    ]),
  ),
  loop: (id, last) => ({
    nodes: [
      node(id, 'for', {
        list_source: 'all',
        parallel: 3,
        on_failure: 'continue',
        body: graph([ask(`${id}i`, 'item', { retries: 0 })]),
      }),
    ],
    paths: [],
    exit: id,
    out: last,
    shown: `${id}-output`,
  }),
};

function flowOf(kinds) {
  const [nodes, paths, shown] = [[start({ seed: 'int', all: 'list' })], [], []];
  let [exit, last] = ['start', 'seed'];
  for (const [index, kind] of kinds.entries()) {
    const part = PARTS[kind](`s${index}`, last);
    nodes.push(...part.nodes);
    paths.push(`${exit} > s${index}`, ...part.paths);
    shown.push(`{{ ${part.shown ?? part.out} }}`);
    [exit, last] = [part.exit, part.out];
  }
  return flow([...nodes, end(shown.join(' '))], ...paths, `${exit} > end`);
}

/** The same prompt always gets the same answer, which is now and then no number. */
function reply(prompt, field) {
  const number = Number.parseInt(sha256(prompt).slice(0, 6), 16);
  return { [field]: number % 5 === 0 ? `about ${number}` : number % 100 };
}

function driveExport({ run }, inputs) {
  const prompts = [];
  let { stdout, stderr } = run('--step-id', 'start', '--step-param', JSON.stringify(inputs));
  while (stepIn(stdout)) {
    const [prompt] = stdout.split(/\n\n(?:This is item|---)/);
    prompts.push(prompt);
    ({ stdout, stderr } = run(
      ...stepIn(stdout),
      '--step-param',
      JSON.stringify(reply(prompt, /"<(\w+)>"/.exec(stdout)[1])),
    ));
  }
  const { status, summary, message } = JSON.parse(run('--status').stdout);
  expect(status, stderr).not.toBe('waiting');
  return { status, summary: summary ?? message, prompts: prompts.sort() };
}

test(
  'the app and an export agree on random flows: the same prompts, and the same end',
  { timeout: 30_000 * FLOWS },
  async () => {
    const kinds = fc.array(fc.constantFrom(...Object.keys(PARTS)), { minLength: 2, maxLength: 4 });
    const cases = await fc.sample(fc.record({ kinds, seed: fc.nat(99) }), {
      seed: 2027,
      numRuns: FLOWS,
      unbiased: true,
    });
    const skills = Object.assign({}, ...cases.map(({ kinds }, index) => flowSkill(`random-${index}`, flowOf(kinds))));
    const harness = await startHarness(skills, ({ task, body }) =>
      answer(reply(task, body.tools.at(-1).function.parameters.required[0])),
    );

    for (const [index, { kinds, seed }] of cases.entries()) {
      const [name, all] = [`random-${index}`, [seed, seed + 1, seed + 2]];
      const { status, summary } = await harness.run(name, { args: { seed, all: JSON.stringify(all) } });
      const prompts = harness.model.requests.splice(0).map(({ task }) => task);
      const { path } = await harness.invoke('formats.export', {
        ref: name,
        format: 'fsm',
        out: join(tempFolder(), name),
      });
      expect(prompts.length).toBeGreaterThan(0);
      expect(driveExport(flowIn(path), { seed, all }), kinds.join()).toEqual({
        status,
        summary,
        prompts: prompts.sort(),
      });
    }
  },
);
