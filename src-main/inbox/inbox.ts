import { newId } from '../base/ids.ts';
import { Problem } from '../base/problem.ts';
import { untilAborted } from '../base/waiting.ts';
import type { Store } from '../store/store.ts';
import type { SqlValue } from '../store/writes.ts';
import { fitAnswer } from './answers.ts';
import type { Answer, InboxRequest, Question, SecretRequest } from './types.ts';

/** Where a question is asked. Asking again at the same place, as a resumed run does, finds the same request, unless that was withdrawn. */
export interface Place {
  runId: string;
  branch: string;
  key: string;
}

type Row = Omit<InboxRequest, keyof Question | 'answer' | 'closedAt'> & {
  question: string;
  answer: string | null;
  closedAt: number | null;
};

const SELECT = `SELECT requests.id, run_id AS runId, runs.title AS runTitle, runs.skill AS runSkill, branch, question,
  requests.status, answer, requests.created_at AS createdAt, closed_at AS closedAt FROM requests JOIN runs ON runs.id = run_id`;

type KeepSecret = (secret: SecretRequest, value: string) => Promise<void>;

/** Questions for a person. Each is a row, answered at most once, from any process. */
export class Inbox {
  readonly #store: Store;
  readonly #keepSecret: KeepSecret;
  readonly #waiters = new Map<string, PromiseWithResolvers<InboxRequest>>();
  #unsubscribe: (() => void) | undefined;

  constructor(store: Store, keepSecret: KeepSecret) {
    this.#keepSecret = keepSecret;
    this.#store = store;
  }

  /** Resolves with the answer. Aborting stops the wait, and leaves the request open. */
  async ask({ runId, branch, key }: Place, question: Question, signal: AbortSignal): Promise<Answer> {
    signal.throwIfAborted();
    const insert = `INSERT INTO requests VALUES (?, ?, ?, ?, ?, 'open', NULL, ?, NULL)
      ON CONFLICT DO UPDATE SET (id, question, status, created_at, closed_at) =
        (excluded.id, excluded.question, 'open', excluded.created_at, NULL) WHERE status = 'withdrawn'`;
    await this.#store.write([[insert, newId(), runId, branch, key, JSON.stringify(question), Date.now()]], {
      topic: 'inbox',
    });
    const [request] = this.#select('run_id = ? AND branch = ? AND key = ?', runId, branch, key);
    if (!request) throw new Error(`Run ${runId} asked a question before it was saved.`);
    const { answer } = request.status === 'open' ? await this.#closed(request.id, signal) : request;
    if (!answer) throw new Problem('withdrawn', 'The question was withdrawn.');
    return answer;
  }

  async answer(id: string, given: Answer): Promise<InboxRequest> {
    const request = this.get(id);
    if (request.status === 'open') {
      const answer = JSON.stringify(await this.#withoutSecret(request, fitAnswer(request, given)));
      const sql = `UPDATE requests SET status = 'answered', answer = ?, closed_at = ? WHERE id = ? AND status = 'open'`;
      if (await this.#store.write([[sql, answer, Date.now(), id]], { topic: 'inbox', sync: true })) return this.get(id);
    }
    const why = this.get(id).status === 'answered' ? 'has already been answered' : 'is no longer being asked';
    throw new Problem('request-closed', `This question ${why}.`);
  }

  /** Closes a run's open requests without an answer: all, or those of one branch, or whose keys fit a GLOB pattern. */
  async withdraw(runId: string, only: { branch?: string; keys?: string } = {}): Promise<void> {
    const sql = `UPDATE requests SET status = 'withdrawn', closed_at = ?
      WHERE run_id = ? AND status = 'open' AND branch = coalesce(?, branch) AND key GLOB ?`;
    await this.#store.write([[sql, Date.now(), runId, only.branch ?? null, only.keys ?? '*']], { topic: 'inbox' });
  }

  get(id: string): InboxRequest {
    const [request] = this.#select('requests.id = ?', id);
    if (!request) throw new Problem('request-not-found', `There is no request with the id ${id}.`);
    return request;
  }

  /** Oldest first. */
  open(runId?: string): InboxRequest[] {
    return runId
      ? this.#select(`requests.status = 'open' AND run_id = ? ORDER BY requests.rowid`, runId)
      : this.#select(`requests.status = 'open' ORDER BY requests.created_at, requests.rowid`);
  }

  /** Newest first. */
  answered(limit: number): InboxRequest[] {
    return this.#select(`closed_at IS NOT NULL AND answer IS NOT NULL ORDER BY closed_at DESC LIMIT ?`, limit);
  }

  hasOpen(runId: string): boolean {
    return this.#store.all(`SELECT 1 FROM requests WHERE status = 'open' AND run_id = ? LIMIT 1`, runId).length > 0;
  }

  async #withoutSecret({ secret }: Question, answer: Answer): Promise<Answer> {
    if (!secret) return answer;
    if (answer.decision === 'rejected') return { decision: 'rejected' };
    await this.#keepSecret(secret, answer.text as string);
    return { decision: 'approved' };
  }

  #select(condition: string, ...params: SqlValue[]): InboxRequest[] {
    return this.#store
      .all<Row>(`${SELECT} WHERE ${condition}`, ...params)
      .map(({ question, answer, closedAt, ...row }) => ({
        ...row,
        ...(JSON.parse(question) as Question),
        answer: answer ? (JSON.parse(answer) as Answer) : undefined,
        closedAt: closedAt ?? undefined,
      }));
  }

  async #closed(id: string, signal: AbortSignal): Promise<InboxRequest> {
    const waiter = Promise.withResolvers<InboxRequest>();
    this.#waiters.set(id, waiter);
    this.#unsubscribe ??= this.#store.subscribe('inbox', () => this.#wake());
    try {
      // An answer may have come before the subscription began.
      const request = this.get(id);
      return request.status === 'open' ? await untilAborted(waiter.promise, signal) : request;
    } finally {
      this.#waiters.delete(id);
      if (this.#waiters.size === 0) {
        this.#unsubscribe();
        this.#unsubscribe = undefined;
      }
    }
  }

  #wake(): void {
    try {
      const open = this.#store.all<{ id: string }>(`SELECT id FROM requests WHERE status = 'open'`);
      const stillOpen = new Set(open.map(({ id }) => id));
      for (const [id, waiter] of this.#waiters) if (!stillOpen.has(id)) waiter.resolve(this.get(id));
    } catch (error) {
      for (const waiter of this.#waiters.values()) waiter.reject(error);
    }
  }
}
