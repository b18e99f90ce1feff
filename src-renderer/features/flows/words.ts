import {
  Code,
  FileText,
  Flag,
  Merge,
  MessageCircleQuestion,
  Play,
  Puzzle,
  Repeat,
  Sparkles,
  Split,
  Table,
} from '@lucide/vue';
import type { Component } from 'vue';
import type { Condition, FlowNode, NodeType, Operator } from '../../../src-main/api/types.ts';
import { t } from '../../i18n.ts';
import { fieldsOf } from './model/graph.ts';

/** In the order of the palette. */
export const STEP_ICONS: Record<NodeType, Component> = {
  start: Play,
  for: Repeat,
  llm: Sparkles,
  if: Split,
  ask: MessageCircleQuestion,
  table: Table,
  read: FileText,
  skill: Puzzle,
  code: Code,
  aggregate: Merge,
  end: Flag,
};

export const STEP_TYPES = Object.keys(STEP_ICONS) as NodeType[];

/** What the palette's buttons carry when they are dragged. */
export const DRAGGED_STEP = 'application/x-skillbook-step';

export const OPERATOR_WORDS: Record<Operator, string> = {
  是: 'is',
  不是: 'isNot',
  '>': 'over',
  '>=': 'atLeast',
  '<': 'under',
  '<=': 'atMost',
  包含: 'contains',
  不包含: 'lacks',
  开始是: 'startsWith',
  结束是: 'endsWith',
  为空: 'empty',
  不为空: 'notEmpty',
};

export const operatorWords = (operator: Operator): string =>
  operator in OPERATOR_WORDS ? t(`flows.operators.${OPERATOR_WORDS[operator]}`) : operator;

export const takesValue = (operator: Operator) => operator !== '为空' && operator !== '不为空';

export function conditionWords({ variable, operator, value }: Condition): string {
  const compared = takesValue(operator) ? ` ${String(value ?? '') || '…'}` : '';
  return `${variable || '…'} ${operatorWords(operator)}${compared}`;
}

export function handleWords(node: FlowNode, handle: string): string {
  if (node.type === 'if' && /^(if|else)/.test(handle)) {
    const isYesOrNo = !node.config.branch_mode || node.config.conditions.length === 1;
    if (handle === 'else') return t(isYesOrNo ? 'flows.handles.no' : 'flows.handles.otherwise');
    return isYesOrNo ? t('flows.handles.yes') : t('flows.handles.case', { n: handle.slice(3) });
  }
  const approves = node.type === 'ask' && !node.config.options?.length && !node.config.answer;
  if (handle === 'out' && approves) return t('flows.handles.approved');
  return ['out', 'rejected', 'error', 'retry'].includes(handle) ? t(`flows.handles.${handle}`) : handle;
}

const plain = (template = '') => template.slice(0, 200).replace(/\{\{\s*|\s*\}\}/g, '');

/** The line under a step's name. */
export function summaryOf(node: FlowNode): string {
  const names = fieldsOf(node)
    .map(({ name }) => name)
    .join(', ');
  const gives = names && t('flows.summary.gives', { names });
  switch (node.type) {
    case 'start':
      return names ? t('flows.summary.asks', { names }) : t('flows.summary.asksNothing');
    case 'llm':
      return gives || plain(node.config.prompt);
    case 'code':
      return gives;
    case 'if': {
      const { conditions, branch_mode, combinator = 'and' } = node.config;
      if (branch_mode && conditions.length > 1) return t('flows.summary.cases', { n: conditions.length });
      return conditions.map(conditionWords).join(t(`flows.summary.${combinator}`));
    }
    case 'for':
      return t('flows.summary.each', { name: node.config.list_source || '…' });
    case 'aggregate':
      return node.config.inputs?.join(', ') ?? '';
    case 'ask':
      return plain(node.config.question);
    case 'skill':
      return node.config.skill;
    case 'read':
    case 'table':
      return plain(node.config.path);
    case 'end':
      return plain(node.config.summary);
  }
}
