import { app, nativeTheme, powerMonitor } from 'electron';
import { setTimeout as sleep } from 'node:timers/promises';
import type { DesktopHost } from '../api/host.ts';
import { subscribeToNotices } from '../api/notices.ts';
import { Runtime } from '../api/runtime.ts';
import { homeFolder } from '../base/locations.ts';
import { Attention } from './attention.ts';
import { claimHome, explainFailedStart } from './data-folder.ts';
import { fileHost } from './host.ts';
import { serveCommands } from './ipc.ts';
import { restoreDataFolder, setStartAtLogin, startsAtLogin, wasStartedAtLogin } from './login.ts';
import { installMenu } from './menu.ts';
import { systemNetwork } from './network.ts';
import { confinePages } from './pages.ts';
import { openNotificationSettings, openSystem, type System, testNotification } from './system.ts';
import { Windows } from './windows.ts';

/** Past this the app ends anyway, which the journal survives as it does a crash. */
const CLOSING_MS = 15_000;

/** Puts off the end until `close` has settled, however the app is asked to quit. */
function closeBeforeQuit(close: () => Promise<unknown>, reopen: () => void): void {
  let isClosing = false;
  let isWantedBack = false;
  app.on('before-quit', (event) => {
    event.preventDefault();
    if (isClosing) return;
    isClosing = true;
    void Promise.race([close().catch(console.error), sleep(CLOSING_MS)]).then(() => {
      if (isWantedBack) app.relaunch();
      app.removeAllListeners('before-quit').quit();
    });
  });
  app.on('second-instance', () => (isClosing ? (isWantedBack = true) : reopen()));
  app.on('activate', () => isClosing || reopen());
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => app.quit());
}

async function start(): Promise<void> {
  await app.whenReady();
  const windows = new Windows();
  const show = (route?: string) => void windows.showMain(route);
  const system = Promise.withResolvers<System>();
  const desktop: DesktopHost = {
    ...fileHost(() => windows.main),
    showWindow: (route) => windows.showMain(route),
    testNotification: async () => testNotification((await system.promise).notifier),
    openNotificationSettings,
    startsAtLogin,
    setStartAtLogin,
  };
  const runtime = await Runtime.open({ origin: 'app', desktop, ...systemNetwork });

  const applyTheme = () => (nativeTheme.themeSource = runtime.preferences.get().theme);
  applyTheme();
  serveCommands(runtime);
  installMenu(show);
  if (!wasStartedAtLogin()) show();

  const stopNotices = subscribeToNotices(runtime, (notice) => {
    if (notice.topic === 'settings') applyTheme();
    windows.tell(notice);
  });
  system.resolve(openSystem());
  const attention = system.promise.then((opened) => new Attention(runtime, windows, opened));
  closeBeforeQuit(async () => {
    stopNotices();
    const quiet = (await attention).close();
    await windows.closeAll();
    await Promise.all([quiet, runtime.close()]);
  }, show);
  const attending = await attention;
  const scheduler = await runtime.serveAutomations();
  scheduler.on('news', (news) => attending.tell(news));
  const wake = () => void scheduler.wake();
  powerMonitor.on('resume', wake).on('unlock-screen', wake);
  await runtime.resumeOwnRuns();
}

async function main(): Promise<void> {
  restoreDataFolder();
  const home = homeFolder(process.env);
  try {
    confinePages();
    // Windows shows notifications only for an id that it knows.
    if (process.platform === 'win32') app.setAppUserModelId(app.isPackaged ? 'app.skillbook' : process.execPath);
    // Runs outlive the window. Attention decides when nothing is left to stay for.
    app.on('window-all-closed', () => {});
    if (claimHome(home)) await start();
    else app.quit();
  } catch (error) {
    await explainFailedStart(error, home);
    app.exit(1);
  }
}

// Not awaited: Electron becomes ready only once this module has been evaluated.
void main();
