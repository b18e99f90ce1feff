import { sha256 } from '../base/text.ts';
import { untilAborted } from '../base/waiting.ts';
import type { GrantKind, Permission } from '../inbox/grants.ts';
import type { Answer, Question } from '../inbox/types.ts';
import type { Skill } from '../library/types.ts';
import type { Branch } from './branch.ts';
import { RunQuestion } from './run-question.ts';
import type { RunTree } from './run-tree.ts';

/** The files of one package are one skill, where the commands of one file are not. */
export const ownerOf = ({ kind, packageRoot, path, name }: Skill): string =>
  kind === 'command' ? `${path}#${name}` : (packageRoot ?? path);

export const permissionOf = (skill: Skill, kind: GrantKind, target = ''): Permission => ({
  owner: ownerOf(skill),
  kind,
  target,
});

/** The skill as the person knows it: the top of its package, where they started that. */
function titleOf(branch: Branch): string {
  const { parent, skill } = branch;
  return parent && ownerOf(parent.skill) === ownerOf(skill) ? titleOf(parent) : skill.title;
}

const WORDS = { labels: { approve: 'Allow once', reject: 'No' }, always: 'Always for this skill' };

/** Stands for a host in a grant, and can be no host's name. */
const FOUND_PAGES = 'the pages that its web searches find';
/** Not an address in numbers, a name on the local network, or an unusual port. */
const PUBLIC_SITE = /^([a-z\d-]+\.)+(?!(localhost|local|internal|lan|home|arpa)$)[a-z][a-z\d-]+$/;

/** More reach for a skill. However many of its branches want the same thing, the person is asked once. */
export class Permissions {
  /** The addresses that this run's web searches have given. */
  readonly found = new Set<string>();
  readonly #tree: RunTree;
  readonly #asked = new Map<string, { question: RunQuestion; allowed: Promise<boolean> }>();

  constructor(tree: RunTree) {
    this.#tree = tree;
  }

  allowHost(branch: Branch, host: string, port: number): Promise<boolean> {
    const target = port === 80 || port === 443 ? host.toLowerCase() : `${host.toLowerCase()}:${port}`;
    return this.#allow(branch, 'host', target, {
      title: `${titleOf(branch)} wants to reach ${target}`,
      body: 'It could send what it has read from your files there.',
    });
  }

  /** An address that a search gave, exactly as it gave it, carries nothing of the person's. So one answer covers all. */
  allowPage(branch: Branch, address: string, host: string, port: number): Promise<boolean> {
    const site = (name: string) => name.replace(/^www\./, '');
    const isFound = this.found.has(address) && site(URL.parse(address)?.host ?? '') === site(host);
    const isOwn = branch.context.grants.has(permissionOf(branch.skill, 'host', host), branch.context.journal.runId);
    if (isOwn || !isFound || !PUBLIC_SITE.test(host) || (port !== 80 && port !== 443))
      return this.allowHost(branch, host, port);
    return this.#allow(branch, 'host', FOUND_PAGES, {
      title: `${titleOf(branch)} wants to read ${FOUND_PAGES}`,
      body: `The first is on ${host}. For any other address it asks again.`,
    });
  }

  allowPath(branch: Branch, path: string): Promise<boolean> {
    return this.#allow(branch, 'path', path, {
      title: `${titleOf(branch)} wants to read something that you did not attach`,
      body: 'If you allow it, the step runs again. It cannot change anything there.',
      code: path,
    });
  }

  allowServer(branch: Branch, name: string, command: string): Promise<boolean> {
    return this.#allow(branch, 'server', command, {
      title: `${titleOf(branch)} wants to start the connector “${name}”`,
      body: 'This program runs outside the sandbox: it can reach all your files and the internet.',
      code: command,
    });
  }

  /** Here “once” is the one call that is shown, since each may do something else. */
  async askForTool(branch: Branch, key: string, connector: string, tool: string, args: string): Promise<Answer> {
    const { grants } = branch.context;
    const permission = permissionOf(branch.skill, 'tool', `${connector}/${tool}`);
    if (grants.has(permission)) return { decision: 'approved' };
    const title = `${titleOf(branch)} wants to use “${tool}” of the connector “${connector}”`;
    const answer = await branch.ask(`tool:${key}`, { kind: 'grant', title, code: args, ...WORDS });
    if (answer.always) await grants.give(permission, titleOf(branch));
    return answer;
  }

  release(): void {
    for (const { question } of this.#asked.values()) question.release();
  }

  async #allow(branch: Branch, kind: GrantKind, target: string, words: Omit<Question, 'kind'>): Promise<boolean> {
    const { grants, journal } = branch.context;
    const permission = permissionOf(branch.skill, kind, target);
    if (grants.has(permission, journal.runId)) return true;

    const key = `grant:${sha256(JSON.stringify(permission)).slice(0, 16)}:${this.#tree.epoch}`;
    let asked = this.#asked.get(key);
    // A grant that was given and is now missing has been revoked.
    if (asked) return (await untilAborted(asked.allowed, branch.signal)) && grants.has(permission, journal.runId);

    const question = new RunQuestion(this.#tree, key, { kind: 'grant', ...words, ...WORDS });
    const allowed = question.answer.then(async (answer) => {
      if (answer?.decision !== 'approved') return false;
      await grants.give(permission, titleOf(branch), answer.always ? undefined : journal.runId);
      return true;
    });
    this.#asked.set(key, (asked = { question, allowed }));
    return untilAborted(asked.allowed, branch.signal);
  }
}
