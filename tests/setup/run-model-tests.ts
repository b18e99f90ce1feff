import { ensureBuild } from '../../resources/setup/build.ts';
import { ensureElectron } from '../../resources/setup/electron.ts';
import { runTool } from '../../resources/setup/tools.ts';
import { withDesktop } from './desktop.ts';
import { startLlamaServer } from './model/llama-server.ts';

const args = process.argv.slice(2);
const { variables, stop } = await startLlamaServer();
for (const [name, value] of Object.entries(variables)) console.log(`export ${name}=${value}`);

if (args[0] === 'serve') {
  console.error('llama-server is running. Ctrl-C stops it.');
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, stop);
} else {
  try {
    await ensureElectron();
    await ensureBuild();
    const suites = [
      ['vitest', ['vitest', 'run', '--config', 'tests/setup/model.config.ts', ...args]],
      ['@playwright/test', ['playwright', 'test', '--config', 'tests/setup/model-window.config.ts', ...args]],
    ];
    const chosen = args.length === 0 ? suites : [suites[Number(args.some((arg) => arg.endsWith('.spec.ts')))]];
    process.exitCode = await withDesktop(async (env) => {
      let status = 0;
      for (const [tool, command] of chosen) status = (await runTool(tool, command, { ...env, ...variables })) || status;
      return status;
    });
  } finally {
    await stop();
  }
}
