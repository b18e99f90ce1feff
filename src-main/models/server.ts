import { text } from 'node:stream/consumers';
import { endpointUrl, isLoopback, isPrivate, originOf } from './address.ts';
import { readNetworkFailure, readRefusal } from './classify.ts';
import type { Environment } from './environment.ts';
import { parseJson } from './json.ts';
import { Line } from './line.ts';
import type { Provider } from './providers/provider.ts';
import { Refusal, refusalOf, type Party } from './refusal.ts';
import { HOSTED_TIMING, LOCAL_TIMING, type Timing } from './timing.ts';
import type { Transport } from './transport.ts';
import { ModelError } from './types.ts';

export interface Surroundings {
  env: Environment;
  /** The data folder. */
  home: string;
  transport: Transport;
  timing?: Partial<Timing>;
}

/** A successful answer. Reading its body throws ModelError where it breaks or stalls. */
export interface Answer {
  contentType: string;
  body: AsyncIterable<Uint8Array>;
}

interface Call {
  path: string;
  body?: string;
  headers?: Record<string, string>;
  signal?: AbortSignal;
  /** A look-up that meets this much silence counts as unreachable. */
  lookUpMs?: number;
}

/** One provider at one address with one key. */
export class Server implements Party {
  readonly provider: Provider;
  readonly key: string | undefined;
  readonly env: Environment;
  readonly home: string;
  readonly isPrivate: boolean;
  readonly isLoopback: boolean;
  readonly timing: Timing;
  readonly #transport: Transport;
  readonly #headers: Record<string, string>;
  #baseUrls: string[];

  /** `baseUrls` are the places where it may be, likeliest first. */
  constructor(
    provider: Provider,
    baseUrls: string[],
    key: string | undefined,
    { env, home, transport, timing }: Surroundings,
  ) {
    this.provider = provider;
    this.key = key;
    this.env = env;
    this.home = home;
    this.#baseUrls = baseUrls;
    this.#transport = transport;
    this.isPrivate = isPrivate(new URL(this.baseUrl));
    this.isLoopback = isLoopback(new URL(this.baseUrl));
    this.timing = { ...(this.isOwn ? LOCAL_TIMING : HOSTED_TIMING), ...timing };
    this.#headers = provider.headers?.(key, env) ?? (key ? { authorization: `Bearer ${key}` } : {});
  }

  get baseUrl(): string {
    return this.#baseUrls[0] as string;
  }

  get name(): string {
    return this.provider.id === 'custom' ? `the server at ${new URL(this.baseUrl).host}` : this.provider.name;
  }

  /** The user runs it, so it is free and may be slow. */
  get isOwn(): boolean {
    return this.provider.local || (this.provider.id === 'custom' && this.isPrivate);
  }

  /** A small JSON answer. `pick` returns undefined where it is not what this kind of server sends. */
  lookUp<Body, Result>(path: string, pick: (body: Body) => Result | undefined, body?: object): Promise<Result> {
    const call = { path, body: body && JSON.stringify(body), lookUpMs: this.timing.lookUp };
    return this.send(call, async (answer) => {
      const parsed = parseJson(await text(answer.body));
      const result = parsed ? pick(parsed as Body) : undefined;
      if (result === undefined) throw refusalOf('wrong-address', this);
      return result;
    });
  }

  /** Sends the call and reads its answer. The first address that works is used from then on. */
  async send<Result>(call: Call, read: (answer: Answer) => Promise<Result>): Promise<Result> {
    let firstFailure: Refusal | undefined;
    const likeliest = this.baseUrl;
    for (const baseUrl of this.#baseUrls) {
      // Another port may be another program, so it sees neither a prompt nor a key until it has proved itself.
      if (firstFailure && (call.body || this.key) && originOf(baseUrl) !== originOf(likeliest)) continue;
      try {
        const result = await this.#exchange(new URL(endpointUrl(baseUrl, call.path)), call, read);
        this.#baseUrls = [baseUrl];
        return result;
      } catch (error) {
        if (!(error instanceof Refusal) || error.code !== 'unreachable') throw error;
        firstFailure ??= error;
      }
    }
    throw firstFailure;
  }

  async #exchange<Result>(url: URL, call: Call, read: (answer: Answer) => Promise<Result>): Promise<Result> {
    const { body, signal, lookUpMs } = call;
    const broken = () => refusalOf('interrupted', this);
    const line = new Line({
      firstByteMs: lookUpMs ?? this.timing.firstByte,
      idleMs: lookUpMs ?? this.timing.idle,
      signal,
      stalled: lookUpMs ? () => refusalOf('unreachable', this) : broken,
      broken,
    });
    const headers = {
      'user-agent': 'Skillbook',
      ...(body && { 'content-type': 'application/json' }),
      ...this.#headers,
      ...call.headers,
    };
    let succeeded = false;
    try {
      const request = { method: body ? 'POST' : 'GET', headers, body, signal: line.signal } as const;
      const response = await this.#transport(url, request).catch((error: unknown) => {
        throw readNetworkFailure(this, error);
      });
      const answer = { contentType: response.headers.get('content-type') ?? '', body: line.watch(response.body) };
      if (response.status >= 300) {
        const said = await text(answer.body).catch(() => '');
        throw readRefusal(this, response.status, parseJson(said) ?? said, response.headers.get('retry-after'));
      }
      const result = await read(answer);
      succeeded = true;
      return result;
    } catch (error) {
      line.signal.throwIfAborted();
      // Anything else is a reply of a shape that could not be read. Such errors may quote it, so they are left out.
      throw error instanceof ModelError ? error : broken();
    } finally {
      line.release(succeeded);
    }
  }
}
