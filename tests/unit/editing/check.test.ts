import { globSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { resourcePath } from '../../../src-main/base/locations.ts';
import { openLibrary } from '../../../src-main/library/index.ts';
import { checkSkill } from '../../../src-main/library/review/index.ts';
import { publicData, tempFolder } from '../../support/folders.ts';

const library = openLibrary({ home: tempFolder() });
afterAll(() => library.close());

const step = (body, about = 'Does one thing.') =>
  `# Step\n\n${about}\n\n**Input**\n\n- Text.\n\n<!-- body -->\n\n${body}\n`;
const BODY_LINE = 11;
const fork = (skill, input = '<the task>') => `fork({"skill": "${skill}", "input": "${input}"})`;
const leaf = step('Answer.');

const check = (files) => checkSkill(tempFolder(files), library);
const places = (findings) => findings.map(({ code, file, line }) => `${code} ${file}:${line}`);
async function found(files) {
  const { errors, warnings } = await check(files);
  return places([...errors, ...warnings]);
}
const withA = (body) => ({ 'entry.md': step(body), 'a.md': leaf });
const withAB = (body) => ({ ...withA(body), 'b.md': leaf });
const scorer = (body, about) => ({ 'entry.md': step(fork('a.md')), 'a.md': step(body, about) });
const why = 'This is the background to the work. '.repeat(20);

describe.each([
  ['P1', 'a tool first', withA(`Call \`read_file\`.\n${fork('a.md')}`), withA(`${fork('a.md')}\nCall \`read_file\`.`)],
  ['P1', 'talk first', withA(`${why}\n${fork('a.md')}`), withA(`${fork('a.md')}\n${why}`), 'entry.md:12'],
  ['P2', 'English', withA('Fork a.md with the task.'), withA(`Fork a.md: ${fork('a.md')}`)],
  ['P2', 'Chinese', withA('派生a.md，传入任务。'), withA('派生：fork(skill="a.md", input="<任务>")')],
  ['P3', 'dots', withA('fork(skill="a.md", input="...")'), withA('fork("a.md", "<the task>")')],
  [
    'P3',
    'a later step',
    withAB(`${fork('a.md')} wait({})\n${fork('b.md', 'the data')}`),
    withAB(`${fork('a.md')} wait({})\n${fork('b.md', '<a.skills>')}`),
    'entry.md:12',
  ],
  [
    'P4',
    'English',
    scorer('Read its summary.', 'Score the work of a branch.'),
    scorer('Read its turn_log and fork_groups.', 'Score the work of a branch.'),
    'a.md:11',
  ],
  [
    'P4',
    'Chinese',
    scorer('解析 summary。', '给分支打分。'),
    scorer('从 turn_log 提取数据。', '给分支打分。'),
    'a.md:11',
  ],
  [
    'P5',
    'a command',
    withA(`${fork('a.md')} Then shell({"command": "ls"})`),
    withA(`${fork('a.md')} Never use \`shell\`.`),
  ],
  ['P6', 'a leaf', { 'entry.md': step(why.repeat(3)) }, { 'entry.md': step(why.repeat(2)) }, 'entry.md:1'],
  ['P6', 'an orchestrator', withA(fork('a.md') + why.repeat(17)), withA(fork('a.md') + why.repeat(16)), 'entry.md:1'],
  ['skill-missing', 'a call', withA(fork('a.md') + fork('gone.md')), withA(fork('a.md') + fork('ask-user'))],
  ['unreachable', 'a step', withAB(fork('a.md')), withAB(fork('a.md') + fork('b')), 'b.md:1'],
  ['cycle', 'two steps', scorer(fork('entry.md')), scorer('Answer.'), 'a.md:11'],
  [
    'needless-serial',
    'two steps',
    withAB(`${fork('a.md')} wait({})\n${fork('b.md')} wait({})`),
    withAB(`${fork('a.md')}\n${fork('b.md')} wait({})`),
    'entry.md:12',
  ],
])('%s: %s', (code, _, breaks, keeps, place = `entry.md:${BODY_LINE}`) => {
  test('is found where it is broken', async () => expect(await found(breaks)).toEqual([`${code} ${place}`]));
  test('is not found where it is kept', async () => expect(await found(keeps)).toEqual([]));
});

test.each([
  ['P1', withA(`1. 先用 read_file 读取文件。\n2. ${fork('a.md')}`)],
  ['P1', withA(`1. First, explain your plan.\n2. ${fork('a.md')}`)],
  ['P1', withA(`首先解释你的思路。\n${fork('a.md')}`)],
  ['', withA(`先行动再解释：\n${fork('a.md')}`)],
  ['P2 P2', withAB('Run a.md and b.md in parallel.')],
  ['P2 P2', withAB('并行调用 a.md 和 b.md，然后汇总。')],
  ['P2', { 'entry.md': step('派生分析.md，传入任务。'), '分析.md': leaf }],
  ['P2', { 'entry.md': step('Fork a sub-agent for each file.') }],
  ['P2', { 'entry.md': step('对每个文件 fork 一个子任务。') }],
  ['', { 'entry.md': step('Fork the repository.') }],
  ['', withAB(`${fork('a.md')}\nRun the checks listed in b.md.`)],
  ['P3', withA(`${fork('a.md', '...')}，等待结果。`)],
  ['P3 P3', withAB(`${fork('a.md', '...')} ${fork('b.md', '...')}`)],
  ['', withAB(`${fork('a.md')} wait({})\nPass on its summary:\n${fork('b.md', '...')}`)],
  ['P4', scorer('Parse the summary.', 'Scores how well the run went.')],
  ['', { 'entry.md': step('Write a summary of the marks.').replace('# Step', '# Essay grader') }],
  ['P5', withA(`${fork('a.md')}\nThen run \`git diff main\`.`)],
  ['P5', withA(`${fork('a.md')}\n然后直接调用 shell。`)],
  ['P5', withA(`${fork('a.md')}\nThen use web_search.`)],
  ['skill-missing', withA(`${fork('a.md')}\nfork(skill=gone.md, input="<the task>")`)],
  ['', scorer('Do not fork anything; your answer goes to entry.md.')],
  ['', scorer('Answer.', `Start it with ${fork('a.md')}.`)],
  ['needless-serial', withAB(`${fork('a.md')}\nWait for the result.\n${fork('b.md')}`)],
])('everyday wording %# gives "%s"', async (codes, files) => {
  expect((await found(files)).map((place) => place.split(' ')[0]).join(' ')).toBe(codes);
});

test('nesting is reported only past the usual limit', async () => {
  const chain = { 'entry.md': step(fork('a')), 'a.md': step(fork('b')), 'b.md': step(fork('c')) };
  expect(await found({ ...chain, 'c.md': leaf })).toEqual([]);
  expect(await found({ ...chain, 'c.md': step(fork('d')), 'd.md': leaf })).toEqual(['too-deep entry.md:11']);
});

test('a cycle is an error only where nothing ends it', async () => {
  expect((await check(scorer(fork('entry.md')))).errors).toHaveLength(1);
  expect((await check(scorer(`If it is too long, ${fork('entry.md')}`))).errors).toEqual([]);
  expect((await check(scorer(`如果仍未通过：\n\n- ${fork('entry.md')}`))).errors).toEqual([]);
});

test('other meanings of the words raise nothing', async () => {
  const body = 'Fork the repository, then read notes/style.md and write a summary.\n\n```bash\ngit status\n```';
  expect(await found({ 'SKILL.md': step(body, 'Score sales leads.'), 'notes/style.md': '# Style' })).toEqual([]);
});

test('lines count from the top of the file, whatever its front matter and line endings', async () => {
  const text = `\ufeff---\nexample: fork other.md\n---\n${step('Fork a.md.')}`.replaceAll('\n', '\r\n');
  expect(await found({ 'entry.md': text, 'a.md': leaf })).toEqual([`P2 entry.md:${BODY_LINE + 3}`]);
});

test('a folder of steps without an entry is told what it lacks', async () => {
  await expect(check({ 'a.md': leaf, 'b.md': leaf })).rejects.toThrow('has no entry.md');
});

test('a step that cannot run is an error in its own file', async () => {
  const { errors } = await check({ ...withA(fork('a.md')), 'a.md': '---\nname: a\ninputs: [\n---\nText' });
  expect(places(errors)).toEqual(['skill-invalid a.md:3']);
});

test('the topology tells steps at the same time from steps in turn, also in code', async () => {
  const { topology } = await check({
    'entry.md': step(`${fork('a.md')} ${fork('b.js')} wait({}) ${fork('gone', '<both results>')}`),
    'a.md': leaf,
    'b.js': "export const description = 'B';\nexport default (_, tools) => tools.fork({ skill: `parts/${name}.md` });",
    'parts/c.md': leaf,
  });
  expect(topology.nodes.map(({ kind }) => kind)).toEqual(['agent', 'agent', 'function', 'agent', 'missing']);
  expect(topology.edges.map(({ from, to, group }) => [from, to, group])).toEqual([
    ['entry.md', 'a.md', 0],
    ['entry.md', 'b.js', 0],
    ['entry.md', 'missing:gone', 1],
    ['b.js', 'parts/c.md', 0],
  ]);
});

test('a flow is checked for the size of its prompts and the skills that it names', async () => {
  const flow = (prompt, skill) => ({
    'a.md': leaf,
    'workflow.yaml': `name: Flow
description: A flow.
nodes:
  - { id: start, type: start, name: Start, config: { inputs: [] } }
  - { id: think, type: llm, name: Think, config: { prompt: ${prompt} } }
  - { id: use, type: skill, name: Use, config: { skill: ${skill} } }
  - { id: end, type: end, name: End, config: {} }
edges:
  - { source: start, target: think, source_handle: out }
  - { source: think, target: use, source_handle: out }
  - { source: use, target: end, source_handle: out }
`,
  });
  expect(await found(flow(why, 'a.md'))).toEqual([]);
  expect(await found(flow(why.repeat(3), 'gone'))).toEqual([
    'skill-missing workflow.yaml:6',
    'unreachable a.md:1',
    'P6 workflow.yaml:5',
  ]);
});

const shipped = globSync(['skills/*', 'authoring/*'], { cwd: resourcePath() }).filter((path) => !/[\\/]_/.test(path));
test.each(shipped)('%s, which ships with the app, has no findings', async (path) => {
  const { errors, warnings } = await checkSkill(resourcePath(path), library);
  expect([...errors, ...warnings]).toEqual([]);
});

const corpus = publicData('corpus');
test.skipIf(!corpus)('public skills, which fork nothing, are faulted only for length (needs the corpus)', async () => {
  const codes = new Set();
  for (const path of globSync('**/SKILL.md', { cwd: corpus })) {
    const { errors, warnings } = await checkSkill(join(corpus, path), library);
    for (const { code } of [...errors, ...warnings]) codes.add(code);
  }
  expect([...codes]).toEqual(['P6']);
});
