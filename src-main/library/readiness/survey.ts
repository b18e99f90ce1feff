import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { basename, extname, join, relative, sep } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { isInside } from '../../base/paths.ts';
import { isWindows } from '../../executor/environment.ts';
import { isPython } from '../../flow/code-hosts.ts';
import type { Flow, Language } from '../../flow/format.ts';
import { allNodes } from '../../flow/graph.ts';
import { above } from '../locate.ts';
import { isFlowFile, statOf } from '../paths.ts';
import { isSkillFile, readSkillFile } from '../read.ts';
import type { Skill } from '../types.ts';
import { declaredWants } from './declarations.ts';
import { jsImports, packageForImport } from './js-imports.ts';
import { inlineWants, packageJsonWants, pyprojectWants, requirementsWants } from './manifests.ts';
import { packageFiles } from './package-files.ts';
import { pythonImports } from './python-imports.ts';
import { packageForModule } from './python-names.ts';
import { templatePrograms } from './template-programs.ts';
import { appWants } from './tools.ts';
import { programWant, type Want } from './wants.ts';

/** Of each file. Code past this size is bundled or generated. */
const READ_BYTES = 256 * 1024;
const MAX_WANTS_IN_FILE = 500;
const CACHED_FILES = 20_000;

/** Material to read or copy, and what only the author runs. */
const NOT_RUN =
  /(^|\/)(tests?|__tests__|evals?|examples?|samples?|references?|assets|templates?|docs?)\/|(^|\/)(test_[^/]*|conftest|setup)\.py$|(_test\.py|\.(test|spec|config|min|d)\.[cm]?[jt]s)$/i;
const JAVASCRIPT = /\.[cm]?[jt]s$/;

const MANIFESTS = new Map([
  ['requirements.txt', requirementsWants],
  ['pyproject.toml', pyprojectWants],
  ['package.json', packageJsonWants],
]);
const INTERPRETERS = new Map([
  ['.py', 'python3'],
  ['.sh', 'bash'],
  ['.ps1', 'pwsh'],
  ['.rb', 'ruby'],
  ['.pl', 'perl'],
]);

interface Findings {
  wants: Want[];
  /** Which of them are packages depends on the other files. */
  pythonImports: string[];
}

const cache = new Map<string, Findings & { stamp: string }>();

async function readStart(path: string): Promise<string> {
  const bytes = await buffer(createReadStream(path, { end: READ_BYTES }));
  // PowerShell saves the output of `pip freeze` as UTF-16.
  return new TextDecoder(bytes[0] === 0xff ? 'utf-16le' : 'utf-8').decode(bytes).replace(/\r\n?/g, '\n');
}

function interpreterOf(path: string, text: string): string | undefined {
  const shebang = /^#! *\S*\/(?:env +(?:-S +)?)?([\w.-]+)/.exec(text)?.[1];
  const program = INTERPRETERS.get(extname(path).toLowerCase()) ?? (JAVASCRIPT.test(path) ? undefined : shebang);
  return program?.replace(/^python.*/, 'python3');
}

async function findingsInCode(text: string, language: Language | undefined): Promise<Findings> {
  if (language === 'python') return { wants: inlineWants(text), pythonImports: pythonImports(text) };
  const specifiers = new Set(language ? await jsImports(text, language === 'typescript') : []);
  return { wants: [...specifiers].flatMap((specifier) => packageForImport(specifier) ?? []), pythonImports: [] };
}

function findingsInFlow(flow: Flow): Promise<Findings[]> {
  const configs = allNodes(flow).flatMap((node) => (node.type === 'code' ? [node.config] : []));
  const python: Findings = { wants: configs.some(isPython) ? [programWant('python3')] : [], pythonImports: [] };
  return Promise.all([...configs.map(({ code, language = 'python' }) => findingsInCode(code, language)), python]);
}

async function examine(path: string, packageRoot: string | null): Promise<Findings> {
  const text = await readStart(path);
  const interpreter = interpreterOf(path, text);
  const wants = MANIFESTS.get(basename(path).toLowerCase())?.(text) ?? [];
  const script = JAVASCRIPT.test(path) ? (path.endsWith('ts') ? 'typescript' : 'javascript') : undefined;
  const parts = [await findingsInCode(text, interpreter === 'python3' ? 'python' : script)];
  if (isFlowFile(path) || (isSkillFile(path) && /\b(requires|secrets|metadata)\b/i.test(text))) {
    const [skill, ...others] = await readSkillFile({ path, packageRoot, builtin: false });
    // Each of several commands in a file speaks for itself, when it is the one checked.
    if (others.length === 0) wants.push(...(await declaredWants(skill?.declares)).filter(({ kind }) => kind !== 'os'));
    if (skill?.program.kind === 'flow') parts.push(...(await findingsInFlow(skill.program.flow)));
  }
  wants.push(...parts.flatMap((part) => part.wants));
  if (interpreter) wants.push(programWant(interpreter));
  return {
    wants: wants.slice(0, MAX_WANTS_IN_FILE),
    pythonImports: [...new Set(parts.flatMap((part) => part.pythonImports))].slice(0, MAX_WANTS_IN_FILE),
  };
}

async function findingsIn(path: string, packageRoot: string | null): Promise<Findings> {
  try {
    const { size, mtimeMs, ctimeMs } = await stat(path);
    const stamp = `${size} ${mtimeMs} ${ctimeMs}`;
    const known = cache.get(path);
    if (known?.stamp === stamp) return known;
    const findings = await examine(path, packageRoot);
    if (cache.size >= CACHED_FILES) cache.clear();
    cache.set(path, { ...findings, stamp });
    return findings;
  } catch {
    // It has gone or may not be read, which running the skill will report.
    return { wants: [], pythonImports: [] };
  }
}

const isTelling = (path: string): boolean =>
  MANIFESTS.has(basename(path).toLowerCase()) ||
  INTERPRETERS.has(extname(path).toLowerCase()) ||
  JAVASCRIPT.test(path) ||
  isSkillFile(path) ||
  /(^|\/)(scripts|bin)\/[^./]+$/.test(path);

/** Skills ship a script for each system, and only one of them has to run. */
const isForOtherSystem = (path: string): boolean => extname(path) === (isWindows ? '.sh' : '.ps1');

const isBundled = (name: string, file: string, root: string): boolean =>
  [...above(file)].some((folder) => isInside(folder, root) && statOf(join(folder, 'node_modules', name)));

/** All that a skill and the rest of its package ask for, with repeats. Only reads files. */
export async function survey(skill: Skill): Promise<Want[]> {
  const { packageRoot, program } = skill;
  const { root, paths, isOwnModule } = packageFiles(skill);
  const nameOf = (path: string) => relative(root, path).replaceAll(sep, '/');
  const own = [skill.path, ...('file' in program ? [program.file] : [])].map(nameOf);
  // An exported flow's scripts are for other hosts.
  const isExport = program.kind === 'flow' && paths.includes('agent_interface.json');
  const isRun = (path: string) =>
    !NOT_RUN.test(path) && !isForOtherSystem(path) && !(isExport && path.startsWith('scripts/'));
  const others = paths.filter((path) => isTelling(path) && isRun(path));

  const declared = await declaredWants(skill.declares);
  if (program.kind === 'command') declared.push(...templatePrograms(program.template).map(programWant));
  const wants: Want[] = declared.map((want) => ({ ...want, foundIn: own[0] }));
  wants.push(...appWants(skill));
  for (const foundIn of new Set([...others, ...own])) {
    const file = join(root, foundIn);
    const findings = await findingsIn(file, packageRoot);
    const imported = findings.pythonImports.flatMap((module) => packageForModule(module, isOwnModule) ?? []);
    for (const want of [...findings.wants, ...imported]) {
      const comesWithIt = want.kind === 'npm-package' && packageRoot !== null && isBundled(want.name, file, root);
      if (!comesWithIt) wants.push({ ...want, foundIn });
    }
  }
  return wants;
}
