import { isInside } from '../../base/paths.ts';
import { Problem } from '../../base/problem.ts';
import { untilAborted } from '../../base/waiting.ts';
import type { Services } from '../../engine/context.ts';
import { fitAnswer } from '../../inbox/answers.ts';
import { type GrantKind, Grants } from '../../inbox/grants.ts';
import { Inbox, type Place } from '../../inbox/inbox.ts';
import type { Answer, Question } from '../../inbox/types.ts';
import type { SavedAnswer } from '../../library/cases/format.ts';
import type { Skill } from '../../library/types.ts';
import type { Store } from '../../store/store.ts';
import type { RunSetup } from '../types.ts';

/** The keys of the questions that a skill itself puts. All others ask for reach, money or a decision on trouble. */
export const OWN_QUESTION = /^(ask|flow):/;

/** A connector's tools and a channel act on the world, which a test may be repeated on many times. */
const HONOURED: GrantKind[] = ['host', 'path', 'server'];

class ReadingGrants extends Grants {
  override targets(owner: string, kind: GrantKind): string[] {
    return HONOURED.includes(kind) ? super.targets(owner, kind) : [];
  }
}

function endingFor(key: string, { kind, title, body }: Question): Problem {
  if (key.startsWith('turns:')) return new Problem('test-failed', 'It used all its turns without finishing.');
  if (kind === 'limit') return new Problem('test-halted', 'The budget for these tests ran out.');
  if (kind === 'blocked') return new Problem('test-halted', body ?? title);
  return new Problem('test-undecided', `It needed your permission, which a test never gives: “${title}”`);
}

/** Answers from the case, and ends the run at any other question. Nothing reaches the person's inbox. */
class Replay extends Inbox {
  readonly #left: SavedAnswer[];
  readonly #end: (reason: Problem) => void;

  constructor(store: Store, answers: SavedAnswer[], end: (reason: Problem) => void) {
    super(store, async () => undefined);
    this.#left = [...answers];
    this.#end = end;
  }

  override async ask({ key }: Place, question: Question, signal: AbortSignal): Promise<Answer> {
    signal.throwIfAborted();
    const reply = OWN_QUESTION.test(key) ? this.#next(question) : endingFor(key, question);
    if (!(reply instanceof Problem)) return reply;
    this.#end(reply);
    return untilAborted(new Promise<never>(() => undefined), signal);
  }

  #next(question: Question): Answer | Problem {
    // Branches that work at the same time may ask in another order.
    const same = this.#left.findIndex((saved) => saved.question === question.title);
    const [saved] = this.#left.splice(Math.max(same, 0), 1);
    const refuse = (why: string) => new Problem('test-failed', `It asked “${question.title}”, and ${why}.`);
    if (!saved) return refuse('the test has no answer for that');
    try {
      return fitAnswer(question, { decision: saved.decision ?? 'answered', text: saved.answer });
    } catch {
      return refuse(`the test’s next answer, “${saved.answer ?? saved.decision}”, does not fit`);
    }
  }
}

/** What takes the place of the usual services in a test's run. */
export function unattended(
  store: Store,
  { models, readiness }: Services,
  { test, model }: RunSetup,
  end: (reason: Problem) => void,
): Partial<Services> {
  if (!test) return {};
  const { borrows } = test;
  const lenderOf = (skill: Skill) =>
    borrows && isInside(skill.path, borrows.copy) ? { ...skill, ...borrows.from } : skill;
  return {
    inbox: new Replay(store, test.answers, end),
    async readiness() {
      const usual = await readiness();
      return { ...usual, toolkit: (skill) => usual.toolkit(lenderOf(skill)) };
    },
    grants: new ReadingGrants(store),
    models: test.oneModel ? { resolve: () => models.resolve(model) } : models,
  };
}
