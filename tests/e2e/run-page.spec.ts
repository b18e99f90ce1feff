import { spawn } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { tempFolder } from '../support/folders.ts';
import { call, calls, finish } from '../support/scripted-model.ts';
import { expect, test } from './support/app.ts';
import { answerDialogs, button, visit, watchOpening } from './support/screens.ts';

const NEVER = new Promise(() => {});
const fork = (skill, input = 'March') => call('fork', { skill, input });
const lane = (page, name) => page.getByRole('listitem', { name, exact: true });
const unfold = (page, name) => lane(page, name).getByRole('button').first().click();
const status = (page) =>
  page
    .getByRole('main')
    .getByRole('status')
    .filter({ has: page.locator('svg') })
    .first();

async function start(app, skill, more = {}) {
  const id = await app.invoke('runs.start', { skill, ...more });
  await visit(app.page, `/runs/${id}`);
  return id;
}

/** A command asks first only where no sandbox works. */
async function allowCommand(app) {
  if (!(await app.invoke('sandbox.status')).works) await button(app.page, 'Approve').click();
}

test('a run shows its work live, then its result, and takes a change', async ({ app }) => {
  const [writing, rest] = [Promise.withResolvers(), Promise.withResolvers()];
  app.addSkills({
    'report/entry.md': '# Report\n\nLead.',
    'report/count.md': '# Count\n\nCOUNT',
    'report/write.md': '# Write\n\nWRITE',
    'report/watch.md': '# Watch\n\nWATCH',
  });
  await app.model(async ({ task, turn }) => {
    if (task.includes('WATCH')) return NEVER;
    if (task.includes('WRITE')) return writing.promise.then(() => ({ text: 'Half a sentence', hold: rest.promise }));
    if (task.includes('COUNT'))
      return turn ? finish('Counted.') : calls(call('shell', { command: 'echo total $((40+2)); exit 3' }));
    return [
      calls(fork('count.md'), fork('write.md'), fork('watch.md'), call('wait', { handles: ['root.0', 'root.1'] })),
      calls(
        call('write_file', { path: 'Report.md', content: '# March' }),
        call('write_file', { path: 'raw.csv', content: 'a,b' }),
      ),
      finish('All **done**.', ['Report.md']),
      finish('Shorter.'),
    ][turn];
  });

  const page = await app.launch();
  const opened = await watchOpening(app);
  const result = page.getByRole('region', { name: 'Result' });
  const id = await start(app, 'report');

  await test.step('lanes, a streamed reply and a terminal', async () => {
    await expect(lane(page, 'Report')).toContainText('Waiting for its steps');
    await unfold(page, 'Write');
    writing.resolve();
    await expect(lane(page, 'Write')).toContainText('Half a sentence');

    await allowCommand(app);
    await unfold(page, 'Count');
    await page.getByRole('button', { name: 'Ran a command' }).click();
    await expect(page.getByRole('group', { name: 'Terminal output' })).toContainText('total 42');
    await expect(lane(page, 'Count')).toContainText('Exit code 3');
  });

  await test.step('pausing, and a branch in the background', async () => {
    await button(page, 'Pause').click();
    await expect(status(page)).toHaveText('Paused');
    rest.resolve();
    await button(page, 'Continue').click();
    await expect(result.locator('strong', { hasText: 'done' })).toBeVisible();
    await expect(lane(page, 'Watch')).toContainText('In the background');
    await button(page, 'Stop Watch').click();
    await expect(status(page)).toHaveText('Finished');
  });

  await test.step('its files', async () => {
    await expect(result.getByRole('listitem')).toHaveText([/Report\.md/, /raw\.csv/]);
    await button(page, 'Preview Report.md').click();
    const preview = page.getByRole('dialog');
    await expect(preview.getByRole('heading', { name: 'March' })).toBeVisible();
    await button(preview, 'Show in folder').click();
    await expect.poll(opened).toEqual([expect.stringMatching(/Report\.md$/)]);
    const folder = tempFolder();
    await answerDialogs(app, join(folder, 'copy.md'));
    await button(preview, 'Save a copy').click();
    await expect(page.getByText('Saved as').first()).toBeVisible();
    expect(readFileSync(join(folder, 'copy.md'), 'utf8')).toBe('# March');
    await button(preview, 'Close').click();

    await answerDialogs(app, folder);
    await button(page, 'More').click();
    await page.getByRole('menuitem', { name: 'Export' }).click();
    await expect.poll(() => existsSync(join(folder, `skillbook-run-${id}`, 'transcript.md'))).toBe(true);
  });

  await page.getByLabel('Ask for a change').fill('Make it shorter');
  await page.keyboard.press('Enter');
  await expect(result).toContainText('Shorter.');

  await button(lane(page, 'Write'), 'Run again from here').click();
  await expect(page.getByRole('link', { name: 'See the earlier run' })).toBeVisible();
  await expect(lane(page, 'Count')).toContainText('Reused');
  await expect(lane(page, 'Write')).not.toContainText('Reused');

  await page.getByRole('navigation').getByRole('link', { name: 'Runs' }).click();
  await page.getByLabel('Search runs').fill('no such words');
  await button(page, 'Clear the search').click();
  await expect(page.getByRole('main').getByRole('listitem')).toHaveCount(2);
});

test('a failed, blocked or interrupted run offers its fix, and a huge one stays small on screen', async ({ app }) => {
  let refusal;
  app.addSkills({
    'plain.md': '# Plain\n\nAnswer.',
    'slow.md': '# Slow\n\nSLOW',
    'wide/entry.md': '# Wide\n\nWIDE',
    'wide/leaf.md': '# Leaf\n\nLEAF',
  });
  await app.model(
    ({ task, body }) => {
      if (task.includes('SLOW')) return calls(call('shell', { command: 'echo begun; sleep 50 #\u202e' }));
      if (task.includes('LEAF')) return NEVER;
      if (task.includes('WIDE'))
        return calls(
          ...Array.from({ length: 1000 }, (_, n) => [
            fork('leaf.md', `Item ${n}`),
            call('help', { name: 'leaf.md' }),
          ]).flat(),
          call('wait'),
        );
      return body.model === 'better' ? 'Answered.' : refusal;
    },
    { models: ['scripted', 'better'] },
  );
  const page = await app.launch();
  const alert = page.getByRole('alert');

  await test.step('a bad key, no credit, then a missing model', async () => {
    refusal = { status: 401, error: { message: 'Incorrect API key', code: 'invalid_api_key' } };
    await start(app, 'plain');
    await expect(button(alert, 'Open Settings')).toBeVisible();
    refusal = { status: 402, error: { message: 'Insufficient credits' } };
    await button(alert, 'Try again').click();
    const request = page.getByRole('article', { name: 'out of credit' });
    await expect(request.getByRole('button')).toHaveText(['Check the connection', 'Stop', 'Try again']);
    refusal = { status: 404, error: { message: 'No such model', code: 'model_not_found' } };
    await button(request, 'Try again').click();
    await button(alert, 'Try another model').click();
    await page.getByRole('option', { name: 'better' }).click();
    await expect(page.getByRole('region', { name: 'Result' })).toContainText('Answered.');
  });

  await test.step('a run whose process dies without a word', async () => {
    const cli = join(await app.electron.evaluate(({ app }) => app.getAppPath()), 'out/main/skillbook.js');
    const env = await app.electron.evaluate(() => ({ ...process.env }));
    const elsewhere = spawn(process.execPath, [cli, 'run', 'slow'], {
      env,
      stdio: 'ignore',
      timeout: 60_000,
    });
    await visit(page, '/');
    await page.getByRole('region', { name: 'In progress' }).getByRole('link').click();
    await allowCommand(app);
    await lane(page, 'Slow')
      .getByRole('button', { name: /^Running a command/ })
      .click();
    await expect(page.getByRole('group', { name: 'Terminal output' })).toContainText('begun');
    elsewhere.kill('SIGKILL');
    await button(page, 'Resume').click();
    await expect(lane(page, 'Slow')).toContainText('Waiting for you');
    await expect(page.getByRole('article').locator('mark')).toHaveText('U+202E');
    await expect(page.getByRole('article').getByRole('button')).toHaveText(['Skip', 'Run again']);
    await button(page, 'Stop').click();
    await expect(status(page)).toHaveText('Stopped');
  });

  await test.step('a thousand live branches, and thousands of events in one', async () => {
    await start(app, 'wide');
    await expect(page.getByRole('radio', { name: 'At work 1,001' })).toBeVisible();
    await expect(page.getByRole('main').getByRole('listitem')).toHaveCount(40);
    await unfold(page, 'Wide');
    await expect(button(page, 'Show 100 earlier')).toBeVisible();
    await expect(lane(page, 'Wide').getByRole('button', { name: 'Started Leaf' })).toHaveCount(19);
    await button(page, 'Next').click();
    await expect(lane(page, 'Leaf').first()).toContainText('Item 39');
    await button(page, 'Stop').click();
    await expect(page.getByRole('radio', { name: 'Ended early 1,001' })).toBeVisible();
  });
});
