import { asNumber } from '../answers.ts';
import { type Field, type FlowNode, type NodeOf, OPERATORS, VALUE_TYPES } from '../format.ts';
import { SETTINGS } from '../schema.ts';
import { checkCode } from './code.ts';
import { either, type Findings, named, repeats } from './findings.ts';

const MOST_PARALLEL = 32;
const MOST_RETRIES = 20;
const MOST_SECONDS = 7 * 24 * 3600;

/** What other editors write, and nothing here needs. */
const IGNORED = ['agent_interface', 'input_mode', 'operation'];

type Rule = [fits: (value: unknown) => boolean, wanted: string];
const oneOf = (...values: unknown[]): Rule => [(value) => values.includes(value), either(values.map(String))];
const whole = (least: number, most: number): Rule => [
  (value) => Number.isInteger(value) && (value as number) >= least && (value as number) <= most,
  `a whole number from ${least} to ${most}`,
];
const RULES: Record<string, Rule> = {
  timeout: [
    (value) => typeof value === 'number' && value > 0 && value <= MOST_SECONDS,
    `a number of seconds, up to ${MOST_SECONDS}`,
  ],
  retries: whole(0, MOST_RETRIES),
  parallel: whole(1, MOST_PARALLEL),
  error_branch: oneOf(true, false),
  repeatable: oneOf(true, false),
  language: oneOf('python', 'javascript', 'typescript'),
  tools: oneOf('none', 'read', 'shell', 'all'),
  combinator: oneOf('and', 'or'),
  on_failure: oneOf('ask', 'continue', 'stop'),
  answer: oneOf('text'),
  as: oneOf('text', 'rows'),
};

function checkValues(node: FlowNode, findings: Findings): void {
  for (const [key, value] of Object.entries(node.config)) {
    if (value === undefined || IGNORED.includes(key)) continue;
    if (!Object.hasOwn(SETTINGS[node.type], key)) {
      findings.warn(
        'UNKNOWN_SETTING',
        node,
        `${named(node)} has a setting “${key}” that does nothing. Check its spelling.`,
      );
    } else if (RULES[key]?.[0](value) === false) {
      const code = key === 'parallel' && Number(value) > MOST_PARALLEL ? 'PARALLEL_TOO_HIGH' : 'INVALID_SETTING';
      findings.error(code, node, `In ${named(node)}, “${key}” is ${JSON.stringify(value)}. Make it ${RULES[key][1]}.`);
    }
  }
}

function checkType(node: FlowNode, subject: string, type: Field['type'], findings: Findings): void {
  if (!VALUE_TYPES.includes(type))
    findings.error(
      'INVALID_VAR_TYPE',
      node,
      `${subject} has the unknown type “${type}”. Choose ${either(VALUE_TYPES)}.`,
    );
}

function checkFields(node: FlowNode, fields: Field[], findings: Findings): void {
  for (const field of fields) {
    const subject = `${named(field)} in ${named(node)}`;
    checkType(node, subject, field.type, findings);
    if (field.required !== undefined && typeof field.required !== 'boolean')
      findings.error('INVALID_PARAM_REQUIRED', node, `For ${subject}, “required” must be true or false.`);
    const inner = field.fields ?? [];
    if (inner.some(({ name }) => !name))
      findings.error('INVALID_VAR_NAME', node, `A field of ${subject} has no name. Give it one.`);
    for (const twin of repeats(inner, ({ name }) => name).filter(({ name }) => name))
      findings.error('DUPLICATE_FIELD', node, `Two fields of ${subject} are named ${named(twin)}. Rename one.`);
    if (inner.length > 0 && field.type !== 'list' && field.type !== 'dict')
      findings.error(
        'TYPE_MISMATCH',
        node,
        `${subject} has fields, so it must be a list or a record. Change its type.`,
      );
    checkFields(node, inner, findings);
  }
}

function checkConditions(node: NodeOf<'if'>, findings: Findings): void {
  const { conditions } = node.config;
  if (conditions.length === 0) findings.error('EMPTY_CONDITION', node, `${named(node)} has no condition. Add one.`);
  for (const { variable, operator, value = null, value_type = 'constant' } of conditions) {
    if (!variable)
      findings.error('EMPTY_CONDITION', node, `A condition of ${named(node)} looks at nothing. Choose a value for it.`);
    if (!OPERATORS.includes(operator)) {
      const choices =
        'equals, does not equal, contains, does not contain, starts with, ends with, is empty, is not empty, >, >=, < or <=';
      findings.error('UNKNOWN_OPERATOR', node, `${named(node)} cannot compare by “${operator}”. Choose ${choices}.`);
    }
    if (value_type !== 'constant' && value_type !== 'variable')
      findings.error(
        'INVALID_SETTING',
        node,
        `In ${named(node)}, “value_type” is “${value_type}”. Make it constant or variable.`,
      );
    const isOrdered = asNumber(value) !== undefined || /^\d{4}-\d\d-\d\d/.test(String(value));
    if (/^[<>]=?$/.test(operator) && value_type === 'constant' && !isOrdered)
      findings.error(
        'NOT_A_NUMBER',
        node,
        `${named(node)} compares “${variable}” with “${value ?? ''}”. Type a plain number, such as 1500 or 2.5, or a date as 2025-12-31.`,
      );
  }
}

/** What is wrong with a node whatever lies around it. */
export function checkSettings(node: FlowNode, findings: Findings): void {
  if (!Object.hasOwn(SETTINGS, node.type)) {
    const message = `${named(node)} is of the unknown type “${node.type}”. Make it ${either(Object.keys(SETTINGS))}.`;
    return findings.error('UNKNOWN_NODE_TYPE', node, message);
  }
  checkValues(node, findings);
  const needs = (text: string, code: string, message: string) => {
    if (!text.trim()) findings.error(code, node, `${named(node)} ${message}`);
  };
  if (node.type === 'start' || node.type === 'code') checkFields(node, node.config.inputs, findings);
  if (node.type === 'code' || node.type === 'llm' || node.type === 'skill')
    checkFields(node, node.config.outputs ?? [], findings);
  switch (node.type) {
    case 'code':
      return checkCode(node, findings);
    case 'if':
      return checkConditions(node, findings);
    case 'aggregate':
      return checkType(node, `The result of ${named(node)}`, node.config.output_type, findings);
    case 'llm':
      return needs(node.config.prompt, 'EMPTY_PROMPT', 'has no prompt. Write what the model should do.');
    case 'ask':
      for (const option of node.config.options ?? [])
        needs(option, 'EMPTY_OPTION', 'has a blank choice. Fill it in, or remove it.');
      return needs(node.config.question, 'EMPTY_QUESTION', 'has no question. Write what to ask.');
    case 'skill':
      return needs(node.config.skill, 'EMPTY_SKILL', 'has no skill to run. Choose one.');
    case 'read':
      return needs(node.config.path, 'EMPTY_PATH', 'has no file to read. Choose one.');
    case 'table':
      needs(node.config.path, 'EMPTY_PATH', 'has no file to save to. Give a name, such as results.xlsx.');
      if (node.config.path.trim() && !/(\.xlsx|\.csv|\}\})\s*$/i.test(node.config.path))
        findings.error(
          'INVALID_TABLE_PATH',
          node,
          `${named(node)} saves only .xlsx and .csv files. End the file’s name with one of those.`,
        );
      return;
    default:
  }
}
