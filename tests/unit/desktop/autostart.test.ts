import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { hasAutostart, setAutostart } from '../../../src-main/desktop/autostart.ts';
import { tempFolder } from '../../support/folders.ts';

test('a Linux login entry keeps odd paths as text, and knows when the desktop has switched it off', async () => {
  const config = tempFolder();
  vi.stubEnv('XDG_CONFIG_HOME', config);
  onTestFinished(() => void vi.unstubAllEnvs());
  const file = join(config, 'autostart/skillbook.desktop');
  const command = ['/My "Apps"/100%/$x', '--hidden'];
  await setAutostart(command, true);
  expect(readFileSync(file, 'utf8')).toContain(String.raw`Exec="/My \\"Apps\\"/100%%/\\$x" "--hidden"`);
  expect([await hasAutostart(command), await hasAutostart(['/elsewhere'])]).toEqual([true, false]);
  appendFileSync(file, 'Hidden=true\n');
  expect(await hasAutostart(command)).toBe(false);
  await setAutostart(command, false);
  expect(() => readFileSync(file)).toThrow('ENOENT');
});
