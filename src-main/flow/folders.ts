// Which files a folder input stands for, and in what order.

const LITTER = /(^|\/)(\.|~\$|(__MACOSX|__pycache__|node_modules)\/|(thumbs\.db|desktop\.ini)$)/i;

/** Not hidden, and not left there by the system, Office or a programming tool. The path is relative to the folder. */
export const isOwnFile = (path: string): boolean => !LITTER.test(path);

/** "2" comes before "10". */
export const byName = new Intl.Collator('en', { numeric: true }).compare;
