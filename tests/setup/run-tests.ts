import { ensureBuild } from '../../resources/setup/build.ts';
import { ensureElectron } from '../../resources/setup/electron.ts';
import { wasInterrupted } from '../../resources/setup/host.mjs';
import { ensureSandboxPrograms } from '../../resources/setup/sandbox.ts';
import { runTool } from '../../resources/setup/tools.ts';
import { withDesktop } from './desktop.ts';

const [half, ...filter] = process.argv.slice(2);

const playwright = (env) => runTool('@playwright/test', ['playwright', 'test', ...filter], env);

const halves = {
  unit: (env) => runTool('vitest', ['vitest', 'run', ...filter], env),
  // A window's tests wait half of the time, so two run at once, where each can have a desktop to itself.
  e2e: (env) =>
    process.platform === 'linux'
      ? withDesktop((second) => playwright({ ...env, TEST_DESKTOPS: JSON.stringify([env, second]) }))
      : playwright(env),
};

if (half !== undefined && !Object.hasOwn(halves, half)) {
  console.error('Usage: npm test [-- unit|e2e [filter]]');
  process.exit(2);
}

await ensureSandboxPrograms();
await ensureElectron();
await ensureBuild();

// Each half has a desktop of its own, so that neither finds the other's keys or notifications.
for (const runHalf of half ? [halves[half]] : Object.values(halves)) {
  const status = await withDesktop(runHalf);
  process.exitCode ||= status;
  if (wasInterrupted(status)) break;
}
