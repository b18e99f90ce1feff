import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sha256 } from '../../../src-main/base/text.ts';
import { downloadModel } from '../../../src-main/library/search/download.ts';
import { sizeOf } from '../../../src-main/models/hub/download.ts';
import { tempFolder } from '../../support/folders.ts';
import { startHub } from './hub.ts';

const bytes = Buffer.from('0123456789'.repeat(100));
const file = { path: 'onnx/weights', size: bytes.length, sha256: sha256(bytes) };

async function setUp(kept = {}, served = { weights: bytes }) {
  const [hub, folder] = [await startHub(served), tempFolder(kept)];
  const download = (signal = new AbortController().signal) =>
    downloadModel({ folder, endpoint: hub.url, fetch, signal }, [file]);
  const saved = () => readFileSync(join(folder, 'weights'));
  return { hub, folder, download, saved, names: () => readdirSync(folder).filter((name) => name !== 'lock') };
}

test('a cancelled download has no name yet, and carries on where it stopped', async () => {
  const { hub, folder, download, saved, names } = await setUp();
  const { send } = hub;
  hub.send = (response, all) => response.write(all.subarray(0, 400));
  const stop = new AbortController();
  const first = download(stop.signal);
  await expect.poll(() => sizeOf(join(folder, 'weights.part'))).toBe(400);
  stop.abort(new Error('Stopped'));
  await expect(first).rejects.toThrow('Stopped');
  expect(names()).toEqual(['weights.part']);

  hub.send = send;
  await download();
  expect(hub.requests).toEqual(['weights from 0', 'weights from 400']);
  expect([saved(), names()]).toEqual([bytes, ['weights']]);
});

test.each([
  ['what was kept is wrong', 'x'.repeat(400), true],
  ['what was kept is too long', 'x'.repeat(4000), true],
  ['the mirror knows no ranges', bytes.subarray(0, 400), false],
])('starts again where %s', async (_, part, ranges) => {
  const { hub, download, saved } = await setUp({ 'weights.part': part });
  hub.ranges = ranges;
  await download();
  expect(saved()).toEqual(bytes);
});

test.each([
  ['a sign-in page', (response) => response.end('<h1>Sign in</h1>')],
  ['a reply without end', (response) => response.write('x'.repeat(5000))],
])('refuses %s, and keeps nothing of it', async (_, send) => {
  const { hub, download, names } = await setUp();
  hub.send = send;
  await expect(download()).rejects.toMatchObject({ code: 'download-damaged' });
  expect(names()).toEqual([]);
});

test.each([
  ['a sign-in page', false, (response) => response.end('<h1>Sign in</h1>'), 400],
  ['a reply that ends early', true, (response, rest) => response.end(rest.subarray(0, 100)), 500],
])('keeps what it has received through %s', async (_, ranges, send, kept) => {
  const { hub, folder, download, names } = await setUp({ 'weights.part': bytes.subarray(0, 400) });
  Object.assign(hub, { ranges, send });
  await expect(download()).rejects.toMatchObject({ code: 'download-failed' });
  expect([names(), readFileSync(join(folder, 'weights.part'))]).toEqual([['weights.part'], bytes.subarray(0, kept)]);
});

test('names the host and the cause of a failure', async () => {
  const { download } = await setUp({}, {});
  await expect(download()).rejects.toMatchObject({
    code: 'download-failed',
    message: expect.stringMatching(/127\.0\.0\.1.*404/),
  });
});

test('two at once fetch it once', async () => {
  const { hub, download, saved } = await setUp();
  await Promise.all([download(), download()]);
  expect([hub.requests, saved()]).toEqual([['weights from 0'], bytes]);
});
