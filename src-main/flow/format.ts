// A `workflow.yaml` once it has been read. Keys are spelled as in the file; keys that are not known here are kept.

export type Value = string | number | boolean | null | Value[] | { [key: string]: Value };
export type Variables = Record<string, Value>;

/** A `file` is its path. A `folder` is the list of the files in it, and has its own path in `<name>-path`. */
export const VALUE_TYPES = ['string', 'int', 'float', 'list', 'dict', 'file', 'folder'] as const;
export type ValueType = (typeof VALUE_TYPES)[number];

/** A value that a person, a model or code must give. */
export interface Field {
  name: string;
  type: ValueType;
  description?: string;
  /** True unless stated. One that is left out becomes null. */
  required?: boolean;
  /** The only values allowed: for a list, as its members. */
  options?: string[];
  /** For a list of records: the fields of each. */
  fields?: Field[];
}

export interface StartConfig {
  inputs: (Field & { default?: string })[];
}

export type Language = 'python' | 'javascript' | 'typescript';

export const DEFAULT_TIMEOUT_SECONDS = 30;

export interface CodeConfig {
  /** Python unless stated. */
  language?: Language;
  code: string;
  /** One without a `source` comes from the model where a prompt leads here, and else from the variable of its name. */
  inputs: (Field & { source?: string })[];
  outputs: Field[];
  /** Seconds. */
  timeout?: number;
  /** Further tries with the same inputs: none unless stated. */
  retries?: number;
  error_branch?: boolean;
  /** It changes nothing, so after a crash it runs again without asking. */
  repeatable?: boolean;
}

export interface LlmConfig {
  prompt: string;
  /** Without any, the answer is the input of the Code node that follows, if one does. */
  outputs?: Field[];
  /** Variables that name files, which the model is shown with the prompt: as pictures, if it sees. */
  files?: string[];
  /** What the model may do besides answering: `all` unless stated. `shell` is what an outside agent has. */
  tools?: 'none' | 'read' | 'shell' | 'all';
  /** Further tries after a wrong answer: 3 unless stated. */
  retries?: number;
}

export const OPERATORS = [
  '是',
  '不是',
  '包含',
  '不包含',
  '开始是',
  '结束是',
  '为空',
  '不为空',
  '>',
  '>=',
  '<',
  '<=',
] as const;
export type Operator = (typeof OPERATORS)[number];

export interface Condition {
  /** As everywhere, a name may go on into a record: `item.total`. */
  variable: string;
  operator: Operator;
  value?: Value;
  /** Constant unless stated. */
  value_type?: 'constant' | 'variable';
}

/** With `multi`, the first true condition leads to `if-1`, `if-2`…; without, they are combined and lead to `if`. */
export interface IfConfig {
  conditions: Condition[];
  branch_mode?: 'multi';
  combinator?: 'and' | 'or';
}

export interface ForConfig {
  list_source: string;
  body: Graph;
  /** What each pass adds to `<base>-output`. Several names make a record, which is a row of a table. */
  collect?: string | string[];
  /** Items at once: 1 unless stated. */
  parallel?: number;
  /** Further tries for each item that fails: none unless stated. */
  retries?: number;
  /** When items have failed for good: `ask` unless stated. */
  on_failure?: 'ask' | 'continue' | 'stop';
}

export interface AggregateConfig {
  output_type: ValueType;
  inputs?: string[];
}

/**
 * Without `options` or `answer`, the person approves (`out`) or rejects (`rejected`); with no edge for that, rejecting
 * ends the flow, or leaves the item out of its loop. What they chose or wrote is in `<base>-output`.
 */
export interface AskConfig {
  question: string;
  options?: string[];
  /** They type the answer. */
  answer?: 'text';
}

/** Gives `<base>-output`, its summary, and `<base>-files`. Each of `outputs` is a key of a summary that is JSON. */
export interface SkillConfig {
  /** A name, or a path relative to the flow. */
  skill: string;
  input?: string;
  /** Templates, by field. One that is only `{{ name }}` passes the value as it is. */
  args?: Record<string, string>;
  outputs?: Field[];
  /**
   * Variables that name files. The skill then works in a folder of its own that holds only those, and what it makes
   * there is saved under `Results`.
   */
  apart?: string[];
  retries?: number;
  error_branch?: boolean;
}

/** Gives `<base>-output`: the text of any document, or the rows of a table as records. */
export interface ReadConfig {
  /** A template. */
  path: string;
  as?: 'text' | 'rows';
  sheet?: string;
  error_branch?: boolean;
}

/** Saves a list of records as .xlsx or .csv, and gives its path in `<base>-output`. */
export interface TableConfig {
  rows: string;
  /** A template. */
  path: string;
  columns?: string[];
  sheet?: string;
}

export interface EndConfig {
  /** The result that the person reads, as a Markdown template. */
  summary?: string;
}

export interface Configs {
  start: StartConfig;
  code: CodeConfig;
  llm: LlmConfig;
  if: IfConfig;
  for: ForConfig;
  aggregate: AggregateConfig;
  ask: AskConfig;
  skill: SkillConfig;
  read: ReadConfig;
  table: TableConfig;
  end: EndConfig;
}

export type NodeType = keyof Configs;

export type NodeOf<Type extends NodeType> = Type extends NodeType
  ? { id: string; type: Type; name: string; position?: { x: number; y: number }; config: Configs[Type] }
  : never;

export type FlowNode = NodeOf<NodeType>;

export interface Edge {
  id?: string;
  source: string;
  target: string;
  /** `out`, `if`, `if-1`…, `else`, `rejected`, `error`, or `retry`, which alone may point backwards. */
  source_handle: string;
}

export interface Graph {
  nodes: FlowNode[];
  edges: Edge[];
}

export interface Flow extends Graph {
  id?: string;
  name: string;
  description: string;
  example?: string;
  /** In an export: the seconds without a step after which a task has expired. */
  task_timeout?: number;
}

/** A fault that the validator found. `node_id` is null where it is the whole flow's. */
export interface FlowFinding {
  code: string;
  node_id: string | null;
  message: string;
}

export interface FlowReport {
  errors: FlowFinding[];
  warnings: FlowFinding[];
}
