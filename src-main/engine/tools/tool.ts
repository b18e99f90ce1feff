import type { z } from 'zod';
import type { Branch } from '../branch.ts';
import type { ToolOutcome } from '../events.ts';

export interface Tool<Input extends z.ZodObject = z.ZodObject> {
  /** Short and stable: small models must cope with it, and a change empties every prompt cache. */
  description: string;
  input: Input;
  /** Left out of runs that have no workspace. */
  needsFiles?: true;
  /** Offered only where there is a connector to use. */
  needsConnectors?: true;
  /** For function skills alone, so that it costs no prompt a token. */
  codeOnly?: true;
  /** Characters of output that a model is given; the rest goes to a file. */
  outputLimit?: number;
  /** `key` names the call's step. A crash can make it run again, so it must be harmless to repeat or use `runJob`. */
  run(input: z.output<Input>, branch: Branch, key: string): Promise<ToolOutcome>;
}

export const defineTool = <Input extends z.ZodObject>(tool: Tool<Input>): Tool => tool as unknown as Tool;

export const asJson = (value: unknown): ToolOutcome => ({ text: JSON.stringify(value), json: true });
