import { posix } from 'node:path';

const FILLER =
  /untitled|unnamed|documents?|download|attachment|scan(ned)?|copy|final|draft|new|text|file|book|sheet|image|photo|screenshot|img|dsc|doc|of|未命名|新建|文本|文档|副本|扫描件?|工作簿|下载/gi;
/** Folders that are one thing to their program, and break if a file leaves them. */
const BUNDLE = /(\.(app|bundle|framework|pages|numbers|key|rtfd|photoslibrary|xcodeproj)|_files|(^|\/)node_modules)\//i;
const UNFINISHED = /\.(crdownload|part|download|tmp)$/i;
const LONGEST_NAME = 70;

export const extensionOf = (path) => /(\.tar)?\.[a-z\d]{1,10}$/i.exec(posix.basename(path))?.[0] ?? '';
export const stemOf = (path) => posix.basename(path, extensionOf(path));

/** Such as scan0012, Untitled (3) or 8f3a9c01. */
export const isUnclear = (path) =>
  !/\p{L}{3}|\p{Script=Han}{2}/u.test(
    stemOf(path)
      .replace(/\b(?=[a-f]*\d)[\da-f]{8,}\b/gi, ' ')
      .replace(FILLER, ' '),
  );

/** Why a file is not to be moved, if it is not. The path is relative to the folder. */
export function reasonToStay(path, subfolders) {
  if (path.includes('/') && (subfolders !== 'Tidy their files too' || BUNDLE.test(path))) return 'inFolder';
  return UNFINISHED.test(path) ? 'unfinished' : undefined;
}

/** One name that every system takes, which can neither hide a file nor lead out of the folder. */
export function safeName(name) {
  const spaced = name.normalize().replace(/[\\/:*?"<>|\p{C}\s]+/gu, ' ');
  const short = [...spaced.replace(/^[.~$ ]+/, '')]
    .slice(0, LONGEST_NAME)
    .join('')
    .replace(/[. ]+$/, '');
  return short.replace(/^(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)/i, '$1_');
}
