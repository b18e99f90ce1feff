import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { startCli } from '../../support/cli.ts';
import { tempFolder, writeFiles } from '../../support/folders.ts';
import { startHarness } from '../../support/harness.ts';
import { contentsOf, expectSpecified, FORMAT_IDS, skillFile } from './support.ts';

const git = (cwd, ...args) =>
  execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], {
    cwd,
    encoding: 'utf8',
    stdio: 'pipe',
  }).trim();

async function repository(files) {
  const [folder, remote] = [tempFolder(files), tempFolder()];
  git(remote, 'init', '--bare');
  for (const step of [['init'], ['add', '.'], ['commit', '-m', 'Start'], ['remote', 'add', 'origin', remote]])
    git(folder, ...step);
  const { invoke } = await startHarness({}, undefined, { env: { PATH: process.env.PATH, HOME: tempFolder() } });
  const publish = (request) => invoke('formats.publish', { ref: '.', cwd: folder, ...request });
  return { folder, remote, publish, tags: () => [git(folder, 'tag'), git(remote, 'tag')] };
}

describe('publish', () => {
  test('tags and pushes a version once', async () => {
    const { folder, remote, publish, tags } = await repository({ 'SKILL.md': skillFile('version: 1.2.0') });
    expect(await publish({ dryRun: true })).toMatchObject({ tag: 'v1.2.0', dryRun: true });
    expect(tags()).toEqual(['', '']);
    await publish();
    expect(tags()).toEqual(['v1.2.0', 'v1.2.0']);
    expect(git(remote, 'show', 'v1.2.0:SKILL.md')).toContain('A sample.');
    git(folder, 'tag', '-d', 'v1.2.0');
    await expect(publish()).rejects.toMatchObject({ code: 'tag-exists' });
  });

  test('refuses what is invalid, secret, uncommitted or not taken, and leaves no tag', async () => {
    const { folder, remote, publish, tags } = await repository({
      'sample/SKILL.md': skillFile(),
      'bad/SKILL.md': skillFile(),
      'leaky/SKILL.md': skillFile('', 'x', 'leaky'),
      'leaky/.env': 'KEY=1',
    });
    await expect(publish({ ref: './bad' })).rejects.toMatchObject({ code: 'skill-invalid' });
    await expect(publish({ ref: './leaky' })).rejects.toMatchObject({ code: 'holds-secrets' });
    git(remote, 'config', 'receive.hideRefs', 'refs/tags');
    await expect(publish({ ref: './sample' })).rejects.toThrow('did not take');
    expect((await publish({ ref: './sample', dryRun: true })).tag).toBe('sample-v0.1.0');
    writeFiles(folder, { 'new.txt': '' });
    await expect(publish({ ref: './sample' })).rejects.toMatchObject({ code: 'uncommitted' });
    expect(tags()).toEqual(['', '']);
  });
});

describe('sync', () => {
  test.each([
    ['claude', '.claude/skills/%/SKILL.md'],
    ['codex', '.codex/skills/%/SKILL.md'],
    ['kimi', '.config/agents/skills/%/SKILL.md'],
    ['clarity', '.clarity/plans/%.json'],
  ])('to %s updates its own copies, and keeps edited and foreign ones', async (target, pattern) => {
    const skills = (description) =>
      Object.fromEntries(
        ['a', 'b', 'c'].map((name) => [`${name}/SKILL.md`, `---\ndescription: ${description}\n---\nGo.`]),
      );
    const place = (name) => pattern.replace('%', name);
    const HOME = tempFolder({ [place('c')]: 'Theirs' });
    const { invoke, home } = await startHarness(skills('First'), undefined, { env: { HOME, USERPROFILE: HOME } });
    const sync = async (dryRun) =>
      (await invoke('formats.sync', { target, dryRun })).skills.map(({ status }) => status);
    const there = (name) => readFileSync(join(HOME, place(name)), 'utf8');

    expect(await sync(true)).toEqual(['added', 'added', 'kept']);
    expect(existsSync(join(HOME, place('a')))).toBe(false);
    expect(await sync()).toEqual(['added', 'added', 'kept']);
    expect(await sync()).toEqual(['unchanged', 'unchanged', 'kept']);
    writeFiles(HOME, { [place('b')]: 'Edited' });
    writeFiles(join(home, 'skills'), skills('Second'));
    expect(await sync()).toEqual(['updated', 'kept', 'kept']);
    expect(['a', 'b', 'c'].map(there)).toEqual([expect.stringContaining('Second'), 'Edited', 'Theirs']);
    expect(Object.keys(contentsOf(HOME)).join()).not.toContain('.adding');
  });

  test('a skill for people only stays so, and a plan has a step for each input', async () => {
    const HOME = tempFolder();
    const text = skillFile('disable-model-invocation: true\ntags: [x]\ninputs:\n  - {name: city, required: true}');
    const { invoke } = await startHarness({ 'sample/SKILL.md': text }, undefined, { env: { HOME, USERPROFILE: HOME } });
    const sync = async (target) => (await invoke('formats.sync', { target })).skills[0];
    expect((await sync('codex')).status).toBe('skipped');
    expect(readFileSync(join((await sync('claude')).path, 'SKILL.md'), 'utf8')).toMatch(
      /^disable-model-invocation: true/m,
    );
    expect(JSON.parse(readFileSync((await sync('clarity')).path, 'utf8'))).toMatchObject({
      description: 'A sample.\n\nTags: x',
      steps: [{ id: 'step_1', description: 'Parameter: city (string) [required]', status: 'pending' }],
    });
  });
});

test('the command line', async () => {
  const { json } = await startCli({
    'sample/SKILL.md': skillFile('version: 1.10'),
    'bad/SKILL.md': '---\nname: bad\n',
  });
  expect((await json(['formats'])).value.map(({ id }) => id).sort()).toEqual([...FORMAT_IDS, 'fsm'].sort());
  expect((await json(['info', 'sample'])).value).toMatchObject({ id: 'sample', type: 'custom', version: '1.10' });
  expect(await json(['validate', 'bad'])).toMatchObject({ status: 1, value: { errors: [{ code: 'skill-invalid' }] } });
  expectSpecified((await json(['export', 'sample', '--format', 'claude'], { cwd: tempFolder() })).value.path);
  expect((await json(['export', 'sample', '--format', 'word'])).status).toBe(2);
});
