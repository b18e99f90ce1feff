import type { Field, ValueType } from '../../../../src-main/api/types.ts';

export type AnyField = Field & { source?: string; default?: string };

/** Asked of the person at the start, given by a step, handed to code, or a part of a row. */
export type FieldRole = 'input' | 'output' | 'parameter' | 'column';

const PLAIN: ValueType[] = ['string', 'float', 'int'];

export const TYPES_FOR: Record<FieldRole, ValueType[]> = {
  input: [...PLAIN, 'file', 'folder', 'list', 'dict'],
  output: [...PLAIN, 'list', 'dict', 'file'],
  parameter: [...PLAIN, 'list', 'dict', 'file', 'folder'],
  column: PLAIN,
};
