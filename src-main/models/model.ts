import { estimateTokens } from '../base/text.ts';
import type { Gate } from './gate.ts';
import { memoize } from './json.ts';
import { familySees, PICTURE_TOKENS, picturesOf, withPictures } from './pictures.ts';
import { libraryContextTokens, loadPriceLibrary, priceOf } from './prices.ts';
import { refOf } from './providers/index.ts';
import type { Facts } from './providers/provider.ts';
import { Refusal, refusalOf } from './refusal.ts';
import type { Server } from './server.ts';
import { MAX_TOOLS } from './tools.ts';
import {
  ModelError,
  type Message,
  type Model,
  type ModelReply,
  type ModelRequest,
  type Price,
  type Rates,
} from './types.ts';
import { Draft, type Wire, type WireRequest } from './wires/wire.ts';

const FACTS_LIFE_MS = { hosted: 3_600_000, changeable: 30_000 };
const MAX_ADAPTATIONS = 4;
const SMALLEST_USEFUL_OUTPUT = 1024;

/** Refusals that state the largest output that the model, or the remaining credit, allows. */
const OUTPUT_LIMIT = /max_tokens: \d+ > (\d+)|range of max_tokens is \[1, (\d+)\]|at most (\d+) completion tokens/;
const AFFORDABLE = /can only afford (\d+)/;
/** Reasoning state that the provider no longer takes, after a compaction or a change of account. */
const STALE_STATE =
  /bound to a different conversation|invalid_encrypted_content|(invalid|corrupted)\W+(thought.)?signature/i;

const ABOUT_PICTURES = /(?<![a-z-])(image|vision|multi-?modal)/i;

const tokensOf = memoize((part: object) => estimateTokens(JSON.stringify({ ...part, state: null, reasoning: null })));

const refusesPictures = ({ code, said }: Refusal, { messages }: WireRequest) =>
  !['bad-key', 'no-credit', 'rate-limited', 'context-full'].includes(code) &&
  messages.some(({ images }) => images) &&
  ABOUT_PICTURES.test(said);

const picturesRefused = ({ said }: Refusal) =>
  new ModelError(
    'refused',
    `The model did not accept the pictures in this job. Choose another model. It said: ${said}`,
  );

export class ProviderModel implements Model {
  readonly server: Server;
  readonly id: string;
  readonly ref: string;
  contextTokens: number | undefined;
  maxOutputTokens: number | undefined;
  readonly #gate: Gate;
  readonly #editedRates: () => Rates | undefined;
  readonly #withoutState = new WeakMap<Message, Message>();
  #facts: Facts;
  #learning: Promise<void> | undefined;
  #learnAgainAt = Infinity;
  #wire: Promise<Wire> | undefined;

  constructor(server: Server, facts: Facts, gate: Gate, editedRates: () => Rates | undefined = () => undefined) {
    this.server = server;
    this.id = facts.id;
    this.ref = refOf(facts.id, server.provider);
    this.#facts = facts;
    this.#gate = gate;
    this.#editedRates = editedRates;
  }

  /** A local program's model sees only if the program says so: its name does not tell what was loaded. */
  get sees(): boolean {
    return this.#facts.sees ?? (!this.server.provider.local && familySees(this.id));
  }

  /** Brings the limits and price up to date. A provider that does not answer leaves what was known. */
  learn(): Promise<void> {
    if (this.#learning && Date.now() < this.#learnAgainAt) return this.#learning;
    this.#learnAgainAt = Infinity;
    return (this.#learning = this.#learn());
  }

  price(inputTokens: number): Price {
    return priceOf(this.server, this.#facts, this.#editedRates(), inputTokens);
  }

  withSlot<Result>(signal: AbortSignal, work: () => Promise<Result>): Promise<Result> {
    return this.#gate.withSlot(signal, () => (this.#learning ?? this.learn()).then(work));
  }

  async complete(request: ModelRequest): Promise<ModelReply> {
    if (request.tools.length > MAX_TOOLS) {
      throw new ModelError('refused', `A model can be offered at most ${MAX_TOOLS} tools. Turn some of them off.`);
    }
    await (this.#learning ?? this.learn());
    const wire = await (this.#wire ??= this.server.provider.wire(this));
    let affordable = Infinity;
    for (let adaptations = 0; ; adaptations++) {
      const maxOutputTokens = Math.min(this.#outputRoom(request), affordable);
      const messages = request.messages.map((message) => this.#withoutState.get(message) ?? message);
      const outgoing = { ...request, messages: await withPictures(messages, this.sees), maxOutputTokens };
      const attempt = () => this.#attempt(wire, outgoing);
      try {
        return await this.#gate.persist(this.server.timing, request.signal, attempt);
      } catch (error) {
        if (!(error instanceof Refusal) || error.code === 'interrupted' || adaptations === MAX_ADAPTATIONS) throw error;
        const limit = Number(OUTPUT_LIMIT.exec(error.detail)?.slice(1).find(Boolean));
        const credit = Number(AFFORDABLE.exec(error.detail)?.[1]);
        if (limit < maxOutputTokens) this.maxOutputTokens = limit;
        else if (credit < maxOutputTokens && credit >= SMALLEST_USEFUL_OUTPUT) affordable = credit;
        else if (!wire.adapt?.(error, request) && !this.#dropState(error, messages)) throw error;
      }
    }
  }

  async #learn(): Promise<void> {
    const { server, id } = this;
    const [described] = await Promise.all([
      server.provider.describe?.(server, id).catch(() => null),
      loadPriceLibrary(server),
    ]);
    this.#facts = described ?? this.#facts;
    this.contextTokens = this.#facts.contextTokens ?? libraryContextTokens(server, id);
    this.maxOutputTokens = this.#facts.maxOutputTokens ?? this.maxOutputTokens;
    this.#learnAgainAt = Date.now() + FACTS_LIFE_MS[server.isOwn || described === null ? 'changeable' : 'hosted'];
  }

  #outputRoom({ system, messages, tools, maxOutputTokens }: ModelRequest): number {
    const wanted = Math.max(1, Math.floor(Math.min(maxOutputTokens, this.maxOutputTokens ?? Infinity)));
    if (!this.contextTokens) return wanted;
    const pictures = this.sees ? messages.flatMap(picturesOf).length * PICTURE_TOKENS.likely : 0;
    const prompt = [...tools, ...messages].reduce(
      (sum, part) => sum + tokensOf(part),
      estimateTokens(system) + pictures,
    );
    // The estimate is rough, so it leaves a margin, and the server has the last word on a prompt that looks too long.
    return Math.min(wanted, Math.max(this.contextTokens - Math.ceil(prompt * 1.2), SMALLEST_USEFUL_OUTPUT));
  }

  async #attempt(wire: Wire, request: WireRequest): Promise<ModelReply> {
    const draft = new Draft(request);
    request.onSend?.(() => draft.reasoning + draft.text + draft.calls.map((call) => call.arguments).join(''));
    try {
      await wire.send(request, draft);
    } catch (error) {
      request.signal.throwIfAborted();
      if (!(error instanceof Refusal)) throw error;
      if (!draft.started && refusesPictures(error, request)) throw picturesRefused(error);
      // A whole reply that lost only its usage is kept. Half a reply was billed, so it is never repeated from here.
      if (!draft.end || error.detail)
        throw draft.started && error.retry ? refusalOf('interrupted', this.server) : error;
    }
    request.signal.throwIfAborted();
    if (!draft.end) throw refusalOf('interrupted', this.server);
    if (draft.end !== 'filtered') return draft.toReply(this.ref);
    const message = 'The model declined this request under its content rules. Reword it, or choose another model.';
    throw Object.assign(new ModelError('refused', message), { usage: draft.usage });
  }

  #dropState(refusal: Refusal, messages: Message[]): boolean {
    if (!STALE_STATE.test(refusal.detail)) return false;
    const stateful = messages.filter((message) => message.role === 'assistant').filter(({ state }) => state);
    for (const message of stateful) this.#withoutState.set(message, { ...message, state: undefined });
    return stateful.length > 0;
  }
}

/** How many requests a provider gets at once. */
export function slotsFor({ provider, isLoopback }: Server): number {
  if (provider.local) return provider.id === 'embedded' ? 1 : 4;
  return provider.id === 'custom' && isLoopback ? 64 : 16;
}
