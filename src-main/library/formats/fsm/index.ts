import { readdir } from 'node:fs/promises';
import { stripTypeScriptTypes } from 'node:module';
import { join } from 'node:path';
import { packageRoot } from '../../../base/locations.ts';
import { Problem } from '../../../base/problem.ts';
import { isPython } from '../../../flow/code-hosts.ts';
import type { Flow, FlowNode } from '../../../flow/format.ts';
import { allNodes } from '../../../flow/graph.ts';
import type { Skill } from '../../types.ts';
import { jsonText } from '../json-files.ts';
import { portableFiles } from '../neutral.ts';
import { setText, type Tree } from '../tree.ts';
import { interfaceOf } from './interface.ts';
import type { Manifest } from './runner/package.ts';
import { needsOf, skillText } from './skill-text.ts';

/** The build bundles `runner/main.ts` into this folder. */
const RUNNER = join(packageRoot, 'out', 'flow-runner');
const IDLE_SECONDS = 24 * 3600;

const LAUNCHER = `"""Starts main.mjs, which is the state machine."""
import os, shutil, subprocess, sys

node = shutil.which("node") or sys.exit("This skill needs Node.js 20 or later.")
script = os.path.join(os.path.dirname(os.path.abspath(__file__)), "main.mjs")
sys.exit(subprocess.call([node, script, *sys.argv[1:]], env={**os.environ, "FLOW_PYTHON": sys.executable}))
`;

const UNSERVED: Partial<Record<FlowNode['type'], string>> = {
  skill: 'runs another skill, which only Skillbook can do. Put that work in an AI step.',
  read: 'reads documents as only Skillbook can. Show the file to an AI step instead.',
};

function flowOf({ program, title }: Skill): Flow {
  if (program.kind !== 'flow') throw new Problem('cannot-export', `“${title}” is not a flow. Turn it into one first.`);
  const refusals = allNodes(program.flow).flatMap(({ type, name }) =>
    UNSERVED[type] ? `“${name}” ${UNSERVED[type]}` : [],
  );
  if (refusals.length > 0) throw new Problem('cannot-export', `“${title}” cannot be exported. ${refusals.join(' ')}`);
  return { ...structuredClone(program.flow), name: program.flow.name || title };
}

const stemOf = ({ id }: FlowNode): string => id.replace(/[^\p{L}\p{N}_-]+/gu, '-');

/** What an earlier export wrote is made afresh. Files that were added beside it stay. */
function dropGenerated(flow: Flow, files: Tree): void {
  const stems = allNodes(flow)
    .filter(({ type }) => type === 'code')
    .map(stemOf);
  const scripts = [
    'main(-[\\w-]+)?\\.mjs',
    'main\\.py',
    'flow\\.json',
    ...stems.map((stem) => `${stem}(-\\d+)?\\.(py|mjs)`),
  ];
  const generated = new RegExp(`^(inference/prompt-\\d+\\.md|scripts/(${scripts.join('|')}))$`);
  for (const path of files.keys()) if (generated.test(path)) files.delete(path);
}

/** Moves each Code node's code into a file, as JavaScript where it was TypeScript, which Node 20 cannot run. */
function moveCodeOut(flow: Flow, files: Tree): void {
  for (const node of allNodes(flow)) {
    if (node.type !== 'code') continue;
    const { config } = node;
    const fileFor = (copy: number) => `${stemOf(node)}${copy > 1 ? `-${copy}` : ''}.${isPython(config) ? 'py' : 'mjs'}`;
    const taken = new Set([...files.keys()].map((path) => path.toLowerCase()));
    let copy = 1;
    while (taken.has(`scripts/${fileFor(copy)}`.toLowerCase())) copy++;
    setText(
      files,
      `scripts/${fileFor(copy)}`,
      config.language === 'typescript' ? stripTypeScriptTypes(config.code) : config.code,
    );
    Object.assign(config, { code: fileFor(copy), language: isPython(config) ? 'python' : 'javascript' });
  }
}

/** The files of a flow as a skill for any agent with a shell. `name` is that of the folder that they go into. */
export async function fsmFiles(
  skill: Skill,
  name: string,
  tasksFolder?: string,
): Promise<{ files: Tree; notes: string[] }> {
  const flow = flowOf(skill);
  const needs = await needsOf(flow);
  const notes = [needs];
  const files = await portableFiles(skill, notes);
  if (files.has('agent_interface.json')) dropGenerated(flow, files);
  for (const folder of ['scripts', 'inference']) files.set(folder, { kind: 'folder', mode: 0o755 });
  files.delete('workflow.yml');
  files.set('workflow.yaml', { kind: 'copy', from: skill.path, mode: 0o644 });
  setText(files, 'SKILL.md', skillText(flow, name, needs));
  setText(files, 'agent_interface.json', jsonText(interfaceOf(flow)));

  const prompts = [...new Set([...flow.nodes, ...allNodes(flow)])].filter((node) => node.type === 'llm');
  for (const [index, { config }] of prompts.entries())
    setText(files, `inference/prompt-${index + 1}.md`, `${config.prompt.trimEnd()}\n`);

  const savesTables = allNodes(flow).some(({ type }) => type === 'table');
  for (const file of savesTables ? await readdir(RUNNER) : ['main.mjs'])
    files.set(`scripts/${file}`, { kind: 'copy', from: join(RUNNER, file), mode: 0o644 });
  setText(files, 'scripts/main.py', LAUNCHER);
  moveCodeOut(flow, files);
  const idleSeconds = Number(flow.task_timeout) || IDLE_SECONDS;
  setText(files, 'scripts/flow.json', jsonText({ flow, idleSeconds, tasksFolder } satisfies Manifest));
  return { files, notes };
}
