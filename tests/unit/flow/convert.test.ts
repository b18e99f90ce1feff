import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { startCli } from '../../support/cli.ts';
import { end, flow, llm, node, start } from '../../support/flow-builder.ts';
import { agentSkill, skillOf, startHarness } from '../../support/harness.ts';
import { answer, finish } from '../../support/scripted-model.ts';

const drawn = (prompt, ...more) =>
  JSON.stringify({ ...flow([start({ topic: 'string' }), llm('write', prompt), ...more, end()]), name: 'Poem' });

test('a prose skill becomes a flow that keeps its files, once the validator has nothing against it', async () => {
  const skills = {
    'poem/entry.md': agentSkill('poem', 'Write a poem, then fork rhyme.md.'),
    'poem/rhyme.md': agentSkill('rhyme'),
  };
  const rhyme = node('rhyme', 'skill', { skill: 'rhyme.md', input: '{{ topic }}' });
  const cli = await startCli(skills, (asked) => {
    if (!asked.task.includes('<job>')) return skillOf(asked) ? finish('It rhymes.') : 'A poem.';
    return answer({
      workflow: asked.task.includes('UNDEFINED_VARIABLE') ? drawn('On {{ topic }}', rhyme) : drawn('On {{ subject }}'),
    });
  });
  const { status, value } = await cli.json(['convert', 'poem']);
  expect({ status, flow: value.flow }).toEqual({ status: 0, flow: 'poem-2' });
  expect(cli.model.requests.map(({ task }) => task.includes('then fork rhyme.md'))).toEqual([true, true]);
  expect(existsSync(join(dirname(value.path), 'entry.md'))).toBe(false);
  expect((await cli.json(['run', 'poem-2', 'tea'])).value.summary).toBe('It rhymes.');
});

test('a run becomes a flow; one that stays faulty is added only when asked for, and once', async () => {
  const harness = await startHarness({ 'poem.md': agentSkill('poem') }, (asked) =>
    skillOf(asked) ? finish('Roses.') : answer({ workflow: drawn('') }),
  );
  const { id } = await harness.run('poem', { input: 'On roses' });
  const converting = await harness.ended(await harness.invoke('convert.start', { run: id }));
  expect(harness.model.requests[1].task).toContain('On roses');
  expect(converting).toMatchObject({ status: 'failed', summary: expect.stringContaining('EMPTY_PROMPT') });
  expect(await harness.invoke('library.list', { type: 'custom' })).toHaveLength(1);

  const kept = await harness.invoke('convert.keep', { id: converting.id });
  expect(await harness.invoke('convert.keep', { id: converting.id })).toEqual(kept);
  expect((await harness.invoke('flows.open', kept)).flow.nodes).toHaveLength(3);
});
