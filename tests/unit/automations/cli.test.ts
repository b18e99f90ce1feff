import { expect, test } from 'vitest';
import { startCli } from '../../support/cli.ts';
import { tempFolder } from '../../support/folders.ts';
import { agentSkill } from '../../support/harness.ts';
import { contents, until } from './support.ts';

test('an automation is added, run and accounted for from the command line', { timeout: 60_000 }, async () => {
  const cli = await startCli({ 'job.md': agentSkill('job') });
  const results = tempFolder();
  const add = (every) =>
    cli.json(['automations', 'add', 'job', '--every', every, '--at', '7:30', '--results', results]);
  expect(await add('fortnight')).toMatchObject({ status: 2 });
  const { value } = await add('mon,thu');
  expect(value.trigger.schedule).toEqual({ every: 'week', days: [1, 4], time: '07:30' });
  const server = cli.start(['automations', 'serve']);
  await cli.run(['automations', 'run', value.id]);
  await until(() => server.seen.stderr).toContain('Finished: job');
  expect(Object.values(contents(results))).toEqual(['Done.\n']);
  expect((await cli.json(['spending'])).value.days.flatMap(({ skills }) => skills)).toMatchObject([{ skill: 'job' }]);
});
