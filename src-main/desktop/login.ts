import { app } from 'electron';
import { homeFolder, packageRoot } from '../base/locations.ts';
import { Problem } from '../base/problem.ts';
import { hasAutostart, setAutostart } from './autostart.ts';

const HIDDEN = 'hidden';
const DATA_FOLDER = 'data-folder';

/** What starts this same copy on this same data, with no window. */
function command(): string[] {
  return [
    process.env.APPIMAGE ?? process.execPath,
    ...(app.isPackaged ? [] : [packageRoot]),
    ...(app.commandLine.hasSwitch('no-sandbox') ? ['--no-sandbox'] : []),
    ...(process.env.SKILLBOOK_HOME ? [`--${DATA_FOLDER}=${homeFolder(process.env)}`] : []),
    `--${HIDDEN}`,
  ];
}

/** Only Windows reads them. Electron passes them on as they are, so those with spaces need quotes. */
const loginItem = () => ({
  args: command()
    .slice(1)
    .map((part) => (part.includes(' ') ? `"${part}"` : part)),
});

/** A login has none of the environment in which starting at login was switched on. */
export function restoreDataFolder(): void {
  const folder = app.commandLine.getSwitchValue(DATA_FOLDER);
  if (folder) process.env.SKILLBOOK_HOME = folder;
}

export const wasStartedAtLogin = (): boolean =>
  app.commandLine.hasSwitch(HIDDEN) || (process.platform === 'darwin' && app.getLoginItemSettings().wasOpenedAtLogin);

export async function startsAtLogin(): Promise<boolean> {
  if (process.platform === 'linux') return hasAutostart(command());
  const { openAtLogin, executableWillLaunchAtLogin } = app.getLoginItemSettings(loginItem());
  return openAtLogin && (process.platform !== 'win32' || executableWillLaunchAtLogin);
}

export async function setStartAtLogin(on: boolean): Promise<void> {
  if (process.platform === 'linux') return setAutostart(command(), on);
  // macOS passes no arguments, so it would open a bare Electron.
  if (on && process.platform === 'darwin' && !app.isPackaged) {
    throw new Problem(
      'not-installed',
      'Only an installed Skillbook can start at login. This one runs from its source.',
    );
  }
  app.setLoginItemSettings({ ...loginItem(), openAtLogin: on });
  if (on && !(await startsAtLogin())) {
    const place = process.platform === 'darwin' ? 'System Settings, under Login Items' : 'Settings, under Startup apps';
    throw new Problem('login-refused', `The system did not allow that. Switch Skillbook on in ${place}.`);
  }
}
