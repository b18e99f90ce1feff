export type RequestKind =
  /** From `ask_user`: approve or reject, pick one of `options`, or type an answer. */
  | 'approval'
  | 'choice'
  | 'text'
  /** Where no sandbox works: may this command or code run? */
  | 'command'
  /** May the skill reach further than its workspace? */
  | 'grant'
  /** May what a step turned out to need be installed? */
  | 'install'
  /** May what the run changed be applied to the person's files? */
  | 'changes'
  /** May this custom channel be used from now on? */
  | 'channel'
  /** A step was cut short: approve runs it again, reject skips it. */
  | 'recovery'
  /** A turn, token or spending limit was reached: approve goes on, reject stops. */
  | 'limit'
  /** Offline, out of credit or the like: approve tries again, reject stops. */
  | 'blocked';

/** Where in the keychain an answer goes. */
export interface SecretRequest {
  owner: string;
  /** The owner as the person knows it. */
  skill: string;
  name: string;
}

export interface Question {
  kind: RequestKind;
  /** One line of plain text. */
  title: string;
  /** The whole question where the title is only its start, or an explanation. Markdown. */
  body?: string;
  /** A command or code, to be shown exactly. */
  code?: string;
  options?: string[];
  /** Only its options or buttons count: words in their place are refused. */
  closed?: true;
  /** What the two buttons say, where not Approve and Reject. */
  labels?: { approve: string; reject: string };
  /** A third button, which approves and remembers that for the skill. */
  always?: string;
  /** The id of the change set under review. */
  changeSet?: string;
  /** The typed answer is a secret: hide it as it is typed. It goes to the keychain, and is recorded as `approved`. */
  secret?: SecretRequest;
  /** A button that mends the cause. */
  fix?: { label: string; url: string } | { label: string; screen: 'models' | 'safety' };
}

export interface Answer {
  decision: 'approved' | 'rejected' | 'answered';
  /** The comment, the chosen option or the typed answer. */
  text?: string;
  /** Approved with the request's `always` button. */
  always?: boolean;
  /** The ids of the changes that were unticked. */
  except?: string[];
}

export interface InboxRequest extends Question {
  id: string;
  runId: string;
  runTitle: string;
  runSkill: string;
  branch: string;
  status: 'open' | 'answered' | 'withdrawn';
  answer?: Answer;
  createdAt: number;
  closedAt?: number;
}
