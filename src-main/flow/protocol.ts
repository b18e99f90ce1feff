import type { CodeConfig, Field, LlmConfig, Value, Variables } from './format.ts';

// What passes between the interpreter and whoever carries its effects out.

/** Where in a flow: a node, and for one in a loop's body, the loop and the item. */
export interface Place {
  node: string;
  loop?: string;
  index?: number;
}

export interface Tally {
  total: number;
  done: number;
  failed: number;
  /** Left out, because the person rejected them. */
  rejected: number;
}

export type Work =
  | {
      type: 'prompt';
      text: string;
      /** Empty where any text will do. */
      fields: Field[];
      files: string[];
      tools: NonNullable<LlmConfig['tools']>;
      /** The Code node that the answer goes to. */
      entry?: string;
      /** The last try, where this one is to mend it. */
      correction?: { prompt?: string; answer: Value; error: string };
    }
  | { type: 'code'; config: CodeConfig; params: Variables }
  | { type: 'ask'; question: string; options?: string[]; typed?: true; breakpoint?: true }
  | { type: 'skill'; skill: string; input: string; args: Variables; apart?: string[] }
  | { type: 'read'; path: string; as: 'text' | 'rows'; sheet?: string }
  | { type: 'table'; path: string; rows: Variables[]; columns?: string[]; sheet?: string };

/** Work that the flow waits for. Its key is never used twice. `label` names the item of a loop. */
export type Effect = Work & Place & { key: string; title: string; label?: string };

/** How an effect ended. */
export type Report =
  /**
   * The value of a prompt is the answer, as given; of code, what it returned; of a question, `{ approved, text }`; of
   * a skill, `{ summary, files }`; of a read, the text or rows; and of a table, the path that it was saved at.
   */
  | { type: 'done'; key: string; value: Value }
  /** `fatal`: the fault is not in what the step was given, so neither another try nor another answer can mend it. */
  | { type: 'failed'; key: string; kind: string; message: string; fatal?: true };

export type FlowEvent =
  /** A `file` input is its path, and a `folder` input is `{ path, files }`. */
  | { type: 'started'; taskId: string; inputs: Variables; breakpoints?: string[] }
  | Report
  /** Takes a flow that has failed on from the steps and items that failed. */
  | { type: 'retried' };

/** What happened on the way, for those who watch. Nothing waits for it. */
export type Mark = Place &
  (
    | { type: 'began'; variables: Variables }
    | { type: 'ended'; status: 'done' | 'failed' | 'skipped'; produced: Variables; handle?: string; error?: string }
    /** `item` is the index of the one that has just ended. */
    | { type: 'counted'; tally: Tally; item?: number }
  );

export type Outcome =
  | { status: 'completed'; summary: string; files: string[]; variables: Variables }
  | { status: 'failed' | 'rejected'; message: string; node?: string };
