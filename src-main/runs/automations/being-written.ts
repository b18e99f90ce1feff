import { execFile } from 'node:child_process';
import { open, readdir, readFile, readlink } from 'node:fs/promises';
import { errorCode } from '../../base/problem.ts';

const LSOF_MS = 10_000;
const ACCESS_MODE = 0o3;

async function onLinux(paths: Set<string>): Promise<string[]> {
  const written: string[] = [];
  const lookInto = async (pid: string) => {
    const look = async (descriptor: string) => {
      const path = await readlink(`/proc/${pid}/fd/${descriptor}`);
      if (!paths.has(path)) return;
      const [, flags = '0'] =
        /^flags:\s*(\d+)/m.exec(await readFile(`/proc/${pid}/fdinfo/${descriptor}`, 'utf8')) ?? [];
      if (parseInt(flags, 8) & ACCESS_MODE) written.push(path);
    };
    await Promise.allSettled((await readdir(`/proc/${pid}/fd`)).map(look));
  };
  // Processes come and go meanwhile, and other people's cannot be looked into.
  await Promise.allSettled((await readdir('/proc')).filter((name) => /^\d+$/.test(name)).map(lookInto));
  return written;
}

/** lsof fails where any one of the files is not open, so only what it prints counts. */
const onMac = (paths: Set<string>): Promise<string[]> =>
  new Promise((resolve) => {
    const options = { timeout: LSOF_MS, env: { LC_ALL: 'en_US.UTF-8' } };
    execFile('/usr/sbin/lsof', ['-F', 'an', '--', ...paths], options, (_, printed) =>
      resolve(Array.from(printed.matchAll(/^a[wu]\nn(.*)$/gm), ([, path = '']) => path)),
    );
  });

async function onWindows(paths: Set<string>): Promise<string[]> {
  const written: string[] = [];
  for (const path of paths) {
    await open(path, 'r+').then(
      (file) => file.close(),
      (error: unknown) => errorCode(error) === 'EBUSY' && written.push(path),
    );
  }
  return written;
}

/** Which of these real paths a program has open for writing, as during a copy that has stalled. */
export async function beingWritten(paths: string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  return (process.platform === 'win32' ? onWindows : process.platform === 'darwin' ? onMac : onLinux)(new Set(paths));
}
