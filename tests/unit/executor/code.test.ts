import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCode, sandboxStatus } from '../../../src-main/executor/index.ts';
import { hostArguments, readReply, requestFor } from '../../../src-main/flow/code-hosts.ts';
import { tempFolder } from '../../support/folders.ts';
import { confinedIn } from './confined.ts';
import { jobIn } from './jobs.ts';

const run = (language, code, params = {}, options = jobIn()) => runCode({ language, code }, params, options);
const params = { 'arg-1': '你好', '2': null };

test.concurrent.each([
  ['python', 'def main(params):\n  print("{", end="")\n  return {"got": params["arg-1"]}'],
  ['python', 'def main(_2, arg_1):\n  print("{", end="")\n  return {"got": arg_1}\nif __name__ == "__main__": main()'],
  [
    'python',
    'import threading, time\nasync def main(**given):\n  threading.Thread(target=time.sleep, args=[99]).start()\n  print("{", end="")\n  return {"got": given["arg_1"]}',
  ],
  [
    'javascript',
    'function main(p) { require("node:fs").writeSync(1, "{"); setInterval(() => {}, 9); return { got: p["arg-1"] } } // end',
  ],
  [
    'typescript',
    'import { stdout } from "node:process"\nexport const main = async (p: Record<string, string>) => (stdout.write("{"), { got: p["arg-1"] })',
  ],
])('%s is called, and what it prints stays apart (%#)', async (language, code) => {
  expect(await run(language, code, params)).toMatchObject({
    exitCode: 0,
    value: { got: '你好' },
    stdout: '{',
    stderr: '',
  });
});

test.concurrent.each([
  ['python', 'def main():\n  return 1 + "a"', 'TypeError', /unsupported operand/, 'return 1 + "a"'],
  ['python', 'import sys\ndef main():\n  sys.exit("No good")', 'SystemExit', /^No good$/, 'line 3'],
  ['python', 'def main():\n  return [1]', 'TypeError', /must return a dict/, ''],
  ['python', 'def main():\n  return {"x": float("nan")}', 'ValueError', /JSON/, ''],
  ['python', 'import os\ndef main():\n  os._exit(0)', 'SystemExit', /without a result/, ''],
  ['javascript', 'function main() {\n  throw new RangeError("Too far") }', 'RangeError', /^Too far$/, 'code:2'],
  ['javascript', 'const main = () => ({ x: 0 / 0 })', 'TypeError', /NaN for "x"/, ''],
  ['javascript', 'const main = () => new Promise(() => {})', 'Error', /never happen/, ''],
  ['javascript', 'import "absent-package"; function main() {}', 'Error', /Cannot find package 'absent-package'/, ''],
])('%s that fails says how (%#)', async (language, code, errorType, error, trace) => {
  const result = await run(language, code);
  expect(result).toMatchObject({
    errorType,
    error: expect.stringMatching(error),
    stderr: expect.stringContaining(trace),
  });
  expect(result).not.toHaveProperty('value');
});

test('dates and decimals are returned as text and numbers, and a file left open is written', async () => {
  const options = jobIn();
  const code = `import datetime, decimal\nlog = open("left.txt", "w")\ndef main():\n  log.write("kept")\n  return {"d": datetime.date(2025, 1, 2), "n": decimal.Decimal("1.5")}`;
  expect((await run('python', code, {}, options)).value).toEqual({ d: '2025-01-02', n: 1.5 });
  expect(readFileSync(join(options.cwd, 'left.txt'), 'utf8')).toBe('kept');
});

test.concurrent.each([
  ['python', 'import helper\ndef main():\n  return {"x": helper.x}'],
  ['javascript', 'import { x } from "./helper.mjs"; const main = () => ({ x })'],
])("%s imports from the flow's folder, and not from the workspace", async (language, code) => {
  const env = { SKILLBOOK_SKILL_DIR: tempFolder({ 'helper.py': 'x = 1', 'helper.mjs': 'export const x = 1' }) };
  const options = jobIn(
    { 'json.py': 'raise SystemExit', 'helper.py': 'x = 2', 'helper.mjs': 'export const x = 2' },
    { env },
  );
  expect((await run(language, code, {}, options)).value).toEqual({ x: 1 });
});

test('time-outs, a missing Python and results that are too large', async () => {
  const [slow, missing, huge] = await Promise.all([
    run('python', 'def main():\n  while True: pass', {}, jobIn({}, { timeoutMs: 200 })),
    run('python', 'def main(): pass', {}, jobIn({}, { env: { PATH: tempFolder() } })),
    run('javascript', 'const main = () => ({ x: "x".repeat(33e6) })'),
  ]);
  expect(slow).toMatchObject({ status: 'timeout', errorType: 'TimeoutError' });
  expect(missing).toMatchObject({ exitCode: 127, error: expect.stringContaining('needs Python') });
  expect(huge.error).toContain('larger than 32 MB');
});

const { works } = await sandboxStatus();
test.skipIf(!works).each([
  [
    'python',
    'import os\ndef main(text, path):\n  print(os.environ["KEY"])\n  return {"text": text, "key": os.environ["KEY"], "sees": os.path.exists(path)}',
  ],
  [
    'typescript',
    'import fs from "node:fs"\nfunction main({ text, path }) { console.log(process.env.KEY); return { text, key: process.env.KEY, sees: fs.existsSync(path) } }',
  ],
])('%s in the sandbox passes large values, hides secrets and leaves nothing', async (language, code) => {
  const text = '字\n'.repeat(1_000_000);
  const options = confinedIn({}, {}, { secrets: { KEY: 'hunter2-key' } });
  const { value, stdout } = await run(language, code, { text, path: join(tempFolder({ a: '' }), 'a') }, options);
  expect({ ...value, text: value.text === text }).toEqual({ text: true, key: '[secret]', sees: false });
  expect(stdout).toBe('[secret]\n');
  expect(readdirSync(options.cwd)).toEqual([]);
});

test('the host runs under plain child_process', () => {
  const config = {
    language: 'javascript',
    code: 'import { sep } from "node:path"; const main = ({ n }) => ({ n: n + sep.length })',
  };
  const { output } = spawnSync(process.execPath, hostArguments(config), {
    input: requestFor(config, { n: 1 }),
    stdio: Array(4).fill('pipe'),
    encoding: 'utf8',
  });
  expect(readReply(output[3])).toEqual({ value: { n: 2 } });
});
