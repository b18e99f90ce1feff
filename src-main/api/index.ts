// The package's main export.
import { resourcePath } from '../base/locations.ts';

export { Problem } from '../base/problem.ts';
export type { Answer, InboxRequest } from '../inbox/types.ts';
export type { BranchResult, ExecutionTrace, ForkGroup, TurnEntry } from '../runs/branch-results.ts';
export type { ChatClient, ChatMessage, ChatOptions, LLMResponse } from './embedding/chat-client.ts';
export { OpenAICompatibleClient } from './embedding/openai-compatible-client.ts';
export { loadCliTools, loadSkills, registry } from './embedding/registry.ts';
export { type BackgroundTask, type BranchInput, type RunnerOptions, SkillbookRunner } from './embedding/runner.ts';
export {
  ChannelSkill,
  CliCommand,
  FunctionSkill,
  LLMSkill,
  type SkillFunction,
  type Tools,
} from './embedding/skills.ts';

/** A skill that writes a new skill into the workspace, from a description. */
export const SCAFFOLD_ENTRY = resourcePath('authoring', 'scaffold', 'entry.js');
/** A skill that reviews an attached skill, and reports what to improve. */
export const OPTIMIZER_ENTRY = resourcePath('authoring', 'optimizer', 'entry.md');
