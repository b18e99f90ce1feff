import { Problem } from '../base/problem.ts';

export interface ToolCall {
  id: string;
  name: string;
  /** Exactly as the model wrote it, so it may not be JSON. Providers replay such text as `{}`. */
  arguments: string;
}

export interface AssistantMessage {
  role: 'assistant';
  content: string;
  toolCalls: ToolCall[];
  /** Readable thinking, for the timeline. */
  reasoning?: string;
  /** Opaque reasoning state as JSON, replayed only to the model that it came from. */
  state?: { origin: string; data: unknown };
}

/** `pictures` are the paths of PNG or JPEG files that never change. Only a model that sees is sent them. */
export type Message =
  | { role: 'user'; content: string; pictures?: string[] }
  | AssistantMessage
  | { role: 'tool'; toolCallId: string; name: string; content: string; isError: boolean; pictures?: string[] };

export interface ToolSpec {
  name: string;
  description: string;
  parameters: Record<string, unknown>;
}

export interface ModelRequest {
  system: string;
  /** Message objects are never changed, and a branch's next request extends this one. */
  messages: readonly Message[];
  tools: readonly ToolSpec[];
  /** Only a tool call is of use. A model on this computer is held to that. */
  mustCallTool?: true;
  maxOutputTokens: number;
  /** The same for requests that share a prefix. */
  cacheKey: string;
  signal: AbortSignal;
  /** Told of each attempt, with a way to read all that has arrived of it, so that a broken reply can be counted. */
  onSend?: (received: () => string) => void;
  onDelta?: (kind: 'text' | 'reasoning', text: string) => void;
}

export interface TokenUsage {
  /** All of the prompt, cache reads and writes included. */
  inputTokens: number;
  outputTokens: number;
  cacheReadTokens: number;
  cacheWriteTokens: number;
  /** What the provider says it charged, where it says so. */
  costUsd?: number;
}

export interface ModelReply {
  message: AssistantMessage;
  /** Absent where the server reported none. */
  usage?: TokenUsage;
  /** The output limit ended the reply, so its tool calls must not run. */
  cutOff: boolean;
}

/** US dollars per million tokens. */
export interface Rates {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
}

export interface Price extends Rates {
  /** `assumed` is the stated high rate for a hosted model of unknown price; `local` is free. */
  source: 'edited' | 'provider' | 'library' | 'assumed' | 'local';
}

export interface Model {
  /** `model-id@provider` */
  readonly ref: string;
  readonly contextTokens?: number;
  readonly maxOutputTokens?: number;
  /** It is known to take pictures. */
  readonly sees?: boolean;
  /** Some models cost more per token once the prompt is long. */
  price(inputTokens: number): Price;
  /** Waits for one of the provider's slots, then runs the work. Budgets are reserved inside it. */
  withSlot<Result>(signal: AbortSignal, work: () => Promise<Result>): Promise<Result>;
  /**
   * One reply. Backs off and repeats only refusals that cost nothing (rate limits, overload, a failed connection).
   * Throws ModelError, or the signal's reason.
   */
  complete(request: ModelRequest): Promise<ModelReply>;
}

export type ModelErrorCode =
  | 'no-model'
  | 'bad-key'
  | 'no-credit'
  | 'unreachable'
  | 'rate-limited'
  | 'overloaded'
  | 'no-tools'
  | 'unknown-model'
  | 'context-full'
  /** The stream broke, stalled or ended early. It may have been billed, so the caller decides whether to repeat it. */
  | 'interrupted'
  /** A model on this computer did not load, or its process ended. */
  | 'cannot-run'
  | 'refused';

export class ModelError extends Problem {
  declare readonly code: ModelErrorCode;
  /** The provider's page that mends it, such as where to add credit. */
  readonly fixUrl: string | undefined;
  /** What was billed, where a reply arrived but was withheld. */
  usage?: TokenUsage;

  constructor(code: ModelErrorCode, message: string, options?: ErrorOptions & { fixUrl?: string }) {
    super(code, message, options);
    this.fixUrl = options?.fixUrl;
  }
}

export type ProviderId =
  | 'openrouter'
  | 'openai'
  | 'anthropic'
  | 'gemini'
  | 'deepseek'
  | 'ollama'
  | 'lmstudio'
  | 'llamacpp'
  | 'custom'
  | 'embedded';

/** A provider as screens see it. It never holds the key. */
export interface ProviderView {
  id: ProviderId;
  name: string;
  local: boolean;
  needsKey: boolean;
  canSignIn: boolean;
  /** Where to get a key, or the program for a local provider. */
  getUrl?: string;
  baseUrl: string;
  connected: boolean;
  keySource: 'keychain' | 'memory' | 'environment' | 'none';
  /** The model last chosen here. */
  model?: string;
}

export interface ModelInfo {
  id: string;
  name: string;
  contextTokens?: number;
  /** Absent where the provider does not say. */
  tools?: boolean;
  price: Price;
}

/** A provider being set up. Without `key` or `baseUrl`, the saved or usual one is used. */
export interface Connection {
  provider: ProviderId;
  key?: string;
  baseUrl?: string;
}

export interface ModelsOverview {
  providers: ProviderView[];
  defaultModel?: string;
  defaultFromEnvironment: boolean;
  keychainAvailable: boolean;
  editedPrices: Record<string, Rates>;
}

/** What the engine needs of the providers. */
export interface ModelSource {
  /**
   * The model for `id@provider`, or for a bare id that a connected provider serves; the default without a ref.
   * Throws ModelError `no-model` where it is not set up. Cheap to call often, and sees changed keys and prices.
   */
  resolve(ref?: string): Promise<Model>;
}

export interface ModelCatalogue extends ModelSource {
  overview(): Promise<ModelsOverview>;
  /** The local servers that answer now. */
  detectLocal(): Promise<{ provider: ProviderId; baseUrl: string; models: ModelInfo[] }[]>;
  /** Checks the key too. Throws ModelError. */
  listModels(connection: Connection): Promise<ModelInfo[]>;
  /** Proves the model with one tiny tool call, and only then saves the connection. Throws ModelError. */
  connect(connection: Connection, model: string, options: { makeDefault: boolean }): Promise<ProviderView>;
  disconnect(provider: ProviderId): Promise<void>;
  /** OpenRouter's browser sign-in. The key is stored, and never returned. */
  signIn(openBrowser: (url: string) => Promise<void>, signal: AbortSignal): Promise<void>;
  setDefault(ref: string): Promise<void>;
  /** Null goes back to the known price. */
  setPrice(ref: string, rates: Rates | null): Promise<void>;
  /** Unloads the model on this computer. */
  close(): Promise<void>;
}
