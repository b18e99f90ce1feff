import { readFile } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { errorCode, type Failure, Problem } from '../../base/problem.ts';
import { estimateTokens } from '../../base/text.ts';
import { parseYaml, partFile, standardKeys } from '../front-matter.ts';
import { FLOW_FILE, statOf } from '../paths.ts';
import { readText } from '../read.ts';
import type { Skill, SkillLibrary } from '../types.ts';
import { asRecord, isRecord, LABEL_KEYS, NEEDS_KEYS, REQUEST_KEYS, type Settings } from '../values.ts';
import { findSkill } from './find.ts';
import { LIMITS, SPECIFIED_KEYS } from './skill-file.ts';

export interface Validation {
  errors: Failure[];
  warnings: Failure[];
}

const LONG_BODY = { lines: 500, tokens: 5000 };

/** Outside the specification, but they mean something to Skillbook or to another host. */
const HOST_KEYS = new Set([
  ...[...LABEL_KEYS, ...NEEDS_KEYS, ...REQUEST_KEYS],
  ...['id', 'title', 'aliases', 'example', 'input', 'output', 'inputs', 'outputs', 'entry-script', 'timeout', 'type'],
  ...['skill-type', 'model', 'effort', 'when-to-use', 'argument-hint', 'disable-model-invocation', 'user-invocable'],
  ...['disallowed-tools', 'context', 'agent', 'background', 'hooks', 'paths', 'shell', 'homepage', 'triggers'],
  ...['command-dispatch', 'command-tool', 'command-arg-mode'],
]);

type Finding = [applies: unknown, code: string, message: string];

const found = (findings: Finding[]): Failure[] =>
  findings.flatMap(([applies, code, message]) => (applies ? [{ code, message }] : []));

const isText = (value: unknown): value is string => typeof value === 'string' && value.trim() !== '';

function nameErrors(written: unknown, folder: string): Finding[] {
  if (!isText(written)) return [[true, 'name-missing', 'It has no name. Add a line such as "name: my-skill".']];
  const name = written.trim().normalize('NFKC');
  const isSlug = /^[\p{L}\p{N}]+(-[\p{L}\p{N}]+)*$/u.test(name) && name === name.toLowerCase();
  return [
    [
      !isSlug,
      'name-invalid',
      `The name "${name}" may hold only small letters and digits, with single hyphens between.`,
    ],
    [name !== folder.normalize('NFKC'), 'name-mismatch', `The name "${name}" must be that of its folder, "${folder}".`],
  ];
}

function checkSettings(settings: Settings, folder: string): Validation {
  const { name, description, metadata, 'allowed-tools': tools } = settings;
  const extra = Object.keys(settings).filter((key) => !SPECIFIED_KEYS.includes(key));
  const known = extra.filter((key) => HOST_KEYS.has(Object.keys(standardKeys({ [key]: '' }))[0] ?? ''));
  const unknown = extra.filter((key) => !known.includes(key));
  const errors = found([
    ...nameErrors(name, folder),
    [
      !isText(description),
      'description-missing',
      'It has no description in words. Say what it does and when to use it.',
    ],
    ...Object.entries(LIMITS).map(([key, limit]): Finding => {
      const value = settings[key];
      const length = isText(value) ? [...value].length : 0;
      return [length > limit, `${key}-too-long`, `Its ${key} has ${length} characters. Shorten it to ${limit}.`];
    }),
    ...['license', 'compatibility'].map((key): Finding => [
      key in settings && !isText(settings[key]),
      `${key}-invalid`,
      `Its ${key} must be text.`,
    ]),
    [metadata && !isRecord(metadata), 'metadata-invalid', 'Its metadata must be indented lines of "key: value".'],
    [unknown.length, 'unknown-key', `No host is known to read ${unknown.join(', ')}. Move that under metadata.`],
  ]);
  const nested = Object.values(asRecord(metadata)).some((value) => typeof value !== 'string');
  const remedy = 'An export in the claude format mends that.';
  const warnings = found([
    [known.length, 'extra-key', `The specification has no ${known.join(', ')}, so a strict host refuses it. ${remedy}`],
    [nested, 'metadata-nested', `The specification allows only text under metadata. ${remedy}`],
    [typeof tools === 'object', 'allowed-tools-list', `The specification has allowed-tools as one line. ${remedy}`],
  ]);
  return { errors, warnings };
}

const refused = (code: string, message: string): Validation => ({ errors: [{ code, message }], warnings: [] });

async function checkFile({ path, folder }: Skill): Promise<Validation> {
  const text = await readFile(path, 'utf8');
  const { block, body } = await partFile(text.replace(/^\ufeff/, ''));
  if (block === undefined) {
    return refused('front-matter-missing', 'It must start with its name and description between two --- lines.');
  }
  // The first line makes the parser's line numbers those of the file.
  const parsed = await parseYaml(`\n${block}`);
  if ('error' in parsed) return refused('yaml-invalid', `Its settings are not valid YAML: ${parsed.error}.`);
  const { errors, warnings } = checkSettings(asRecord(parsed.value), basename(folder));
  const isLong = body.split('\n').length > LONG_BODY.lines || estimateTokens(body) > LONG_BODY.tokens;
  const advice = found([
    [
      !text.startsWith('---'),
      'leading-text',
      'A hidden mark or a gap comes before the first ---. Some hosts refuse that.',
    ],
    [
      isLong,
      'body-long',
      `It is over ${LONG_BODY.lines} lines or ${LONG_BODY.tokens} tokens. Move detail to other files.`,
    ],
  ]);
  return { errors, warnings: [...warnings, ...advice] };
}

async function checkFlow({ path }: Skill): Promise<Validation> {
  const [{ readFlow }, { validateFlow }] = await Promise.all([
    import('../../flow/read.ts'),
    import('../../flow/validate/index.ts'),
  ]);
  try {
    return validateFlow(readFlow(readText(path)));
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    return refused('flow-unreadable', `${error.message} (${path})`);
  }
}

/** A SKILL.md is held to the Agent Skills specification. Skillbook's other kinds only have to be able to run. */
export async function validateSkill(skill: Skill): Promise<Validation> {
  if (skill.kind === 'flow') return checkFlow(skill);
  if (skill.problem) return refused('skill-invalid', `${skill.problem} (${skill.path})`);
  const own = skill.warnings.map((message) => ({ code: 'skill-warning', message }));
  if (basename(skill.path).toLowerCase() !== 'skill.md') {
    const message = 'It is not a folder with a SKILL.md, so other hosts will not read it as it is.';
    return { errors: [], warnings: [{ code: 'not-portable', message }, ...own] };
  }
  const { errors, warnings } = await checkFile(skill);
  return { errors, warnings: [...warnings, ...own] };
}

export async function validate(library: SkillLibrary, ref: string, cwd: string): Promise<Validation> {
  try {
    return await validateSkill(await findSkill(library, ref, cwd));
  } catch (error) {
    if (errorCode(error) !== 'skill-not-found') throw error;
    const file = join(resolve(cwd, ref), FLOW_FILE);
    if (statOf(file)?.isFile()) return validate(library, file, cwd);
    const isFolder = statOf(resolve(cwd, ref))?.isDirectory();
    return isFolder
      ? refused('skill-file-missing', `${ref} has no SKILL.md.`)
      : refused('skill-not-found', (error as Error).message);
  }
}
