import { defineConfig } from '@playwright/test';

const desktops = JSON.parse(process.env.TEST_DESKTOPS ?? '[{}]');
// Each worker reads this file too, and moves into its own desktop.
Object.assign(process.env, desktops[process.env.TEST_PARALLEL_INDEX ?? 0]);

export default defineConfig({
  testDir: 'tests/e2e',
  testMatch: '*.spec.ts',
  // The tests of a desktop share its screen, tray, keyring and notification server.
  workers: desktops.length,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
});
