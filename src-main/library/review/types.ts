import type { Failure } from '../../base/problem.ts';
import type { Skill, SkillKind } from '../types.ts';

export interface Finding extends Failure {
  /** Relative to the skill's folder, with forward slashes. */
  file: string;
  /** From 1. */
  line: number;
}

export interface Findings {
  errors: Finding[];
  warnings: Finding[];
}

export interface TopologyNode {
  id: string;
  title: string;
  kind: SkillKind | 'missing';
  /** Absent where it is not one of the skill's own files. */
  file?: string;
  /** Of the instructions that a model reads. */
  tokens: number;
}

export interface TopologyEdge {
  from: string;
  to: string;
  /** Edges from one node with the same group run at the same time, and groups one after another, from 0. */
  group: number;
  line: number;
}

export interface Topology {
  /** The entry comes first. */
  nodes: TopologyNode[];
  edges: TopologyEdge[];
}

export interface SkillCheck extends Findings {
  topology: Topology;
}

/** A place where a skill starts another. */
export interface Fork {
  ref: string;
  /** Where it starts in the file's text. */
  at: number;
  group: number;
  /** Shown as a call, not only described. */
  concrete: boolean;
  /** As written, where the call has one. */
  input?: string;
}

/** A skill that the entry leads to, or the entry itself. */
export interface Step {
  node: TopologyNode;
  skill: Skill;
  /** Its file, with the front matter blanked, so that positions are the file's. */
  text: string;
  forks: (Fork & { targets: Step[] })[];
  isEntry: boolean;
}

/** A finding before it has its file. `at` is a position in the step's text. */
export interface Remark extends Failure {
  at: number;
  isError?: boolean;
}
