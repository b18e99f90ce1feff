import { basename, dirname } from 'node:path';
import type { FlowFinding } from '../../flow/format.ts';
import { validateFlow } from '../../flow/validate/index.ts';
import { findSkill } from '../formats/find.ts';
import type { Skill, SkillLibrary, SkillSource } from '../types.ts';
import { isOpen, lineAt, nodeAt, stemOf } from './forks.ts';
import { principleRemarks } from './principles.ts';
import { checkShape, serialRemarks } from './shape.ts';
import { type Drafts, StepReader } from './steps.ts';
import type { Finding, Findings, Remark, SkillCheck, Step, Topology } from './types.ts';

export type { Finding, SkillCheck, Topology } from './types.ts';

/** The skill with that name or path, also where it cannot run. */
export const skillToCheck = (ref: string, library: SkillSource | SkillLibrary, cwd = process.cwd()): Promise<Skill> =>
  findSkill({ list: async () => [], ...library, load: library.load.bind(library) } as SkillLibrary, ref, cwd);

function topologyOf({ steps, missing }: StepReader): Topology {
  const nodes = new Map(Array.from(steps.values(), ({ node }) => [node.id, node]));
  const edges = [...steps.values()].flatMap(({ node, forks, text }) =>
    forks.flatMap((fork) => {
      const ids = fork.targets.map((target) => target.node.id);
      if (missing.has(fork)) {
        const id = `missing:${fork.ref}`;
        nodes.set(id, { id, title: fork.ref, kind: 'missing', tokens: 0 });
        ids.push(id);
      }
      return ids.map((to) => ({ from: node.id, to, group: fork.group, line: lineAt(text, fork.at) }));
    }),
  );
  return { nodes: [...nodes.values()], edges };
}

/** Files that are written as steps, and that no step in use so much as names. Other files are reference material. */
async function unreachable(reader: StepReader, entry: Step): Promise<Finding[]> {
  const own = [...reader.steps.values()].filter(({ node }) => node.file);
  const forks = own.flatMap((step) => step.forks);
  const mayBeAny = forks.some((fork) => isOpen(fork) && fork.targets.length === 0);
  const isPlain = forks.length === 0 && !/^entry\./i.test(basename(entry.skill.path));
  if (mayBeAny || isPlain || own.some(({ skill }) => skill.problem)) return [];
  const findings: Finding[] = [];
  for (const path of reader.files) {
    const file = reader.nameOf(path);
    const mentions = [basename(file), ...(dirname(file) === '.' ? [] : [stemOf(file), `${dirname(file)}/\``])];
    const isUsed = reader.steps.has(path) || own.some(({ text }) => mentions.some((each) => text.includes(each)));
    if (isUsed || /^(_|skill\.md|readme|license|changelog)/i.test(basename(file))) continue;
    const { problem, kind, input, output, detail, instructions } = await reader.skillAt(path);
    const isStep = kind !== 'agent' || input || output || detail !== instructions || dirname(file) === '.';
    const message = `Nothing forks ${file}, so it never runs. Fork it, or remove it.`;
    if (isStep && !problem) findings.push({ code: 'unreachable', message, file, line: 1 });
  }
  return findings;
}

function flowRemarks({ skill: { program }, text }: Step): Remark[] {
  if (program.kind !== 'flow' || program.flow.nodes.length === 0) return [];
  return Object.entries(validateFlow(program.flow)).flatMap(([level, findings]: [string, FlowFinding[]]) =>
    findings.map(({ code, message, node_id }) => ({
      code,
      message,
      at: nodeAt(text, node_id ?? ''),
      isError: level === 'errors',
    })),
  );
}

/** Checks a skill, given by path or name, against the six principles and for faults of topology. It runs nothing. */
export async function checkSkill(
  path: string | Skill,
  library: SkillSource,
  drafts: Drafts = new Map(),
): Promise<SkillCheck> {
  const reader = new StepReader(typeof path === 'string' ? await skillToCheck(path, library) : path, library, drafts);
  const entry = await reader.read();
  const found: Findings = { errors: [], warnings: await unreachable(reader, entry) };
  const report = ({ node, text }: Step, { code, message, at, isError }: Remark) =>
    found[isError ? 'errors' : 'warnings'].push({ code, message, file: node.file ?? '', line: lineAt(text, at) });

  for (const step of reader.steps.values()) {
    const { file } = step.node;
    const { problem, warnings } = step.skill;
    if (!file) continue;
    const validated = flowRemarks(step);
    for (const remark of validated) report(step, remark);
    if (problem && !validated.some(({ isError }) => isError)) {
      const line = Number(/\bline (\d+)/.exec(problem)?.[1] ?? 1);
      found.errors.push({ code: 'skill-invalid', message: problem, file, line });
      continue;
    }
    for (const message of warnings) report(step, { code: 'skill-warning', message, at: 0 });
    for (const fork of step.forks) {
      const message = reader.missing.get(fork);
      if (message) report(step, { code: 'skill-missing', message, at: fork.at, isError: true });
    }
    for (const remark of [...principleRemarks(step), ...serialRemarks(step)]) report(step, remark);
  }
  checkShape(entry, report);

  const inOrder = (a: Finding, b: Finding) => a.file.localeCompare(b.file) || a.line - b.line;
  return { errors: found.errors.sort(inOrder), warnings: found.warnings.sort(inOrder), topology: topologyOf(reader) };
}
