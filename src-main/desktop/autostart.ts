import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';

// Linux desktops start what is listed in one folder, in the Desktop Entry format.

const entryFile = () =>
  join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'autostart', 'skillbook.desktop');

/** Escaped twice: as an argument, and then as a value of the file. */
const quoted = (argument: string) =>
  `"${argument.replace(/["`$\\]/g, '\\$&')}"`.replaceAll('\\', '\\\\').replaceAll('%', '%%').replaceAll('\n', '\\n');

const execLine = (command: string[]) => `Exec=${command.map(quoted).join(' ')}`;

/** False too where the desktop's own settings have switched it off, or it starts a copy that was since moved. */
export async function hasAutostart(command: string[]): Promise<boolean> {
  const lines = (await readFile(entryFile(), 'utf8').catch(() => '')).split('\n');
  const isOff = lines.includes('Hidden=true') || lines.includes('X-GNOME-Autostart-enabled=false');
  return !isOff && lines.includes(execLine(command));
}

export async function setAutostart(command: string[], on: boolean): Promise<void> {
  const file = entryFile();
  if (!on) return rm(file, { force: true });
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, ['[Desktop Entry]', 'Type=Application', 'Name=Skillbook', execLine(command), ''].join('\n'));
}
