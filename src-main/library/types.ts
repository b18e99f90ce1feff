import type { Field, Flow, LlmConfig } from '../flow/format.ts';

export type SkillType = 'builtin' | 'custom' | 'system';

/** A typed field of the Run form. */
export interface InputField {
  name: string;
  type: 'string' | 'text' | 'number' | 'integer' | 'boolean' | 'choice' | 'file' | 'folder';
  description: string;
  required: boolean;
  /** As text, whatever the type. */
  default?: string;
  options?: string[];
}

export interface PromptStep {
  fields: Field[];
  tools: NonNullable<LlmConfig['tools']>;
}

/** What carries a skill out. Paths are absolute. */
export type Program =
  /** With `step`, it is one prompt of a flow. */
  | { kind: 'agent'; step?: PromptStep }
  | { kind: 'script'; file: string; timeoutMs: number }
  /** `repeatable`: it has no effects except through its tools, so it may be run again after a crash without asking. */
  | { kind: 'function'; file: string; timeoutMs: number; repeatable: boolean }
  | { kind: 'channel'; file: string }
  | { kind: 'command'; template: string; timeoutMs: number }
  /** It stops before each node of `breakpoints`. One that is `derived` was made for a run, and is in no file. */
  | { kind: 'flow'; flow: Flow; breakpoints?: string[]; derived?: true };

export type SkillKind = Program['kind'];

export interface SkillSummary {
  /** Unique in the library, and stable across scans. Outside it, the absolute path. */
  id: string;
  name: string;
  /** For people: the first heading, or the name spelled out. */
  title: string;
  description: string;
  type: SkillType;
  kind: SkillKind;
  aliases: string[];
  /** The entry file. */
  path: string;
  /** Why it cannot run. Such a skill is still listed. */
  problem?: string;
  /** It sets `disable-model-invocation`: a model is never offered it. */
  personOnly?: boolean;
  version?: string;
  license?: string;
  author?: string;
  tags?: string[];
  /** As declared, or else guessed from its name, description and tags. */
  category?: string;
  scope?: 'project' | 'user' | 'builtin';
  /** The entry files of the namesakes that it hides. */
  shadows?: string[];
}

export type Permission = 'shell' | 'file' | 'network' | 'browser';

/** Another skill that must be installed first. */
export interface Dependency {
  id: string;
  version?: string;
  /** Where to get it, usually a git address. */
  source?: string;
  /** Only a bare name, which may as well be a package's: take it where it is at hand, and carry on where it is not. */
  optional?: boolean;
}

/** A skill as read from disk just now. Plain JSON, so that a run can pin it. */
export interface Skill extends SkillSummary {
  /** What its relative paths are resolved against. */
  folder: string;
  /** The folder that it may read: the top of its package, or null for a lone file, which owns nothing around it. */
  packageRoot: string | null;
  /** The collection that it came in, whose files it may read too. */
  collectionRoot?: string;
  /** The library's packages beside it that its instructions link to, which it may read too. */
  linkedPackages?: string[];
  /** It ships with the app: decided by where it is, never by what it claims. */
  trusted: boolean;
  program: Program;
  /** The Input and Output sections, as Markdown. */
  input: string;
  output: string;
  inputs: InputField[];
  /** Text that "Try with an example" puts in the form. */
  example?: string;
  model?: string;
  /** What it says it needs, as written: `requires`, `secrets` and `metadata`. */
  declares?: Record<string, unknown>;
  /** What it asks to do. A request to show at install, never a grant. */
  permissions?: Permission[];
  /** The entries of `allowed-tools`, as written. */
  allowedTools?: string[];
  dependencies?: Dependency[];
  /** Each server's configuration by name, as written: nothing is checked and no variable is filled in. */
  mcpServers?: Record<string, Record<string, unknown>>;
  /** Those of `mcpServers` that it can do without: placeholders, and those of its plugin as a whole. */
  optionalServers?: string[];
  /** The plugin folder that it lies in, for which `${CLAUDE_PLUGIN_ROOT}` stands. */
  pluginRoot?: string;
  /** The names that `arguments` gives to the words of its input. */
  argumentNames?: string[];
  /** Everything but the front matter and the body marker, exactly as written. */
  instructions: string;
  /** What follows `<!-- body -->`; without that marker, the instructions. */
  detail: string;
  warnings: string[];
}

/** What the engine needs of the library. */
export interface SkillSource {
  /**
   * Reads a skill fresh from disk. `ref` is an id, name or alias, or a path relative to the caller's folder (to
   * `cwd` where a person typed it). A skill's own neighbours win over the library. A caller cannot reach files
   * outside its package and the library's skills. Throws Problem `skill-not-found` or `skill-invalid`.
   */
  load(ref: string, from?: { caller: Skill } | { cwd: string }): Promise<Skill>;
  /** Best first. With `forModel`, leaves out skills that are broken or that only a person may start. */
  search(query: string, options?: { limit?: number; forModel?: boolean }): Promise<SkillSummary[]>;
  /** The first skills by name that a model may use, and how many there are in all. */
  catalogue(limit: number): Promise<{ skills: SkillSummary[]; total: number }>;
  /** Paths relative to the skill's folder, sorted, at most `limit`. */
  files(skill: Skill, limit: number): Promise<{ path: string; size: number }[]>;
}

export interface SkillLibrary extends SkillSource {
  /** By title. */
  list(options?: { type?: SkillType; limit?: number; offset?: number }): Promise<SkillSummary[]>;
  count(): Promise<number>;
  /** Follows the disk, and calls the listener once the library reflects a change. Returns its own undo. */
  watch(listener: () => void): () => void;
  close(): Promise<void>;
}
