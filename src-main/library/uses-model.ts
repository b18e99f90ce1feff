import { allNodes } from '../flow/graph.ts';
import type { Skill } from './types.ts';

/** It cannot begin without a model. */
export const usesModel = ({ program }: Skill): boolean =>
  program.kind === 'agent' || (program.kind === 'flow' && allNodes(program.flow).some(({ type }) => type === 'llm'));
