import {
  type ChatWrapper,
  type LlamaContextSequence,
  type LlamaGrammar,
  LlamaGrammarEvaluationState,
  type SequenceEvaluateOptions,
  type Token,
  TokenBias,
} from 'node-llama-cpp';
import { parseJson } from '../json.ts';
import { ModelError, type TokenUsage, type ToolCall } from '../types.ts';
import { endsInLoop } from './loops.ts';
import { type Ask, CALL, historyOf } from './prompt.ts';

/** Qwen's advice for replies without thinking, but cooler, since the work is exact. */
const SAMPLING = { temperature: 0.3, topP: 0.8, topK: 20 };
const LEAST_ROOM = 64;
const MOST_CALLS = 16;
/** How strongly each is urged. The quote comes first, since inside a string the others are only text. */
const CLOSERS = new Map([
  ['"', 200],
  [']', 100],
  ['}', 100],
]);

export interface Written {
  calls: ToolCall[];
  usage: TokenUsage;
  cutOff: boolean;
}

export interface Desk {
  sequence: LlamaContextSequence;
  wrapper: ChatWrapper;
  /** Absent where there are no tools. */
  grammar: LlamaGrammar | undefined;
  signal: AbortSignal;
  seed: number;
  onText(text: string): void;
}

/** How much of the text's end is blank, or may yet become the marker. */
function undecided(text: string, marker: string): number {
  let length = Math.min(marker.length - 1, text.length);
  while (length > 0 && !text.endsWith(marker.slice(0, length))) length--;
  return text.length - text.slice(0, text.length - length).trimEnd().length;
}

/** One reply: free text until the model opens a call, then the call under its grammar, and so on. */
export class Reply {
  readonly #desk: Desk;
  readonly #ask: Ask;
  readonly #prompt: Token[];
  readonly #calls: ToolCall[] = [];
  /** The reply so far, as the model is to read it. */
  #written = '';
  #outputTokens = 0;
  #cutOff = false;

  constructor(desk: Desk, ask: Ask) {
    this.#desk = desk;
    this.#ask = ask;
    const { contextText } = desk.wrapper.generateContextState({ chatHistory: historyOf(ask) });
    const tokens = contextText.tokenize(desk.sequence.model.tokenizer);
    // The library puts the start token first, even for a model whose turns begin with it anyway.
    this.#prompt = tokens[1] === desk.sequence.model.tokens.bos ? tokens.slice(1) : tokens;
  }

  async write(): Promise<Written> {
    const { sequence, grammar } = this.#desk;
    if (this.#prompt.length + LEAST_ROOM > sequence.contextSize) {
      throw new ModelError(
        'context-full',
        'This job is too long for the model to read at once. Choose a model that can read more.',
      );
    }
    const cacheReadTokens = await this.#read(this.#prompt);
    let calling = (grammar && this.#ask.mustCallTool) || (await this.#text());
    while (grammar && calling) {
      calling = (await this.#call(grammar)) && this.#calls.length < MOST_CALLS && (await this.#text());
    }
    const usage = {
      inputTokens: this.#prompt.length,
      outputTokens: this.#outputTokens,
      cacheReadTokens,
      cacheWriteTokens: 0,
    };
    return { calls: this.#calls, usage, cutOff: this.#cutOff };
  }

  /** Has the model read all but the last token, in pieces so that it can be stopped. Resolves with how many it knew. */
  async #read(tokens: Token[]): Promise<number> {
    const { sequence, signal } = this.#desk;
    const end = tokens.length - 1;
    await sequence.adaptStateToTokens(tokens.slice(0, end), false);
    const known = sequence.nextTokenIndex;
    const piece = sequence.model.gpuLayers > 0 ? 512 : 64;
    for (let at = known; at < end; at += piece) {
      signal.throwIfAborted();
      await sequence.evaluateWithoutGeneratingNewTokens(tokens.slice(at, Math.min(at + piece, end)));
    }
    return known;
  }

  /** What the model writes next, in whole characters, with the tokens of this stretch. */
  async *#stretch(options: SequenceEvaluateOptions): AsyncGenerator<{ text: string; tokens: Token[] }> {
    const { sequence, signal } = this.#desk;
    const { model } = sequence;
    const before = [...this.#prompt, ...model.tokenize(this.#written, false, 'trimLeadingSpace')];
    const room = Math.min(this.#ask.maxOutputTokens - this.#outputTokens, sequence.contextSize - before.length - 2);
    if (room <= 0) return void (this.#cutOff = true);
    await this.#read(before);
    const tokens: Token[] = [];
    let shown = 0;
    for await (const token of sequence.evaluate(before.slice(-1), { ...SAMPLING, seed: this.#desk.seed, ...options })) {
      signal.throwIfAborted();
      this.#outputTokens++;
      tokens.push(token);
      const text = model.detokenize(tokens.slice(shown), true, shown > 0 ? tokens.slice(0, shown) : before);
      // A character may take up to four tokens.
      if (!text.endsWith('\uFFFD') || tokens.length - shown > 8) {
        shown = tokens.length;
        yield { text, tokens };
      }
      if (tokens.length >= room) return void (this.#cutOff = true);
    }
  }

  /** Resolves with whether the model went on to open a call. */
  async #text(): Promise<boolean> {
    const { grammar, onText } = this.#desk;
    const afterCall = this.#calls.length > 0;
    let held = '';
    let opens = false;
    const say = (text: string) => {
      if (!text) return;
      this.#written += text;
      onText(text);
    };
    for await (const { text, tokens } of this.#stretch({})) {
      held += text;
      opens = grammar !== undefined && held.includes(CALL.open);
      if (opens || endsInLoop(tokens)) break;
      const decided = held.slice(0, held.length - undecided(held, CALL.open));
      // Anything else after a call is the model making up its result.
      if (afterCall && decided) break;
      say(decided);
      held = held.slice(decided.length);
    }
    if (afterCall) this.#cutOff = false;
    else say((opens ? held.slice(0, held.indexOf(CALL.open)) : held).trimEnd());
    return opens;
  }

  /** Resolves with whether a new, whole call was written. */
  async #call(grammar: LlamaGrammar): Promise<boolean> {
    const { model } = this.#desk.sequence;
    this.#written += `${this.#written && '\n'}${CALL.open}\n`;
    const free = new TokenBias(model.tokenizer);
    const closing = new TokenBias(model.tokenizer);
    for (const [closer, logit] of CLOSERS)
      closing.set(model.tokenize(closer, false, 'trimLeadingSpace').slice(-1), { logit });
    // A model that loops is made to close the value that it is in; if it loops again, all that is open.
    let closersOwed = 0;
    let looped = false;
    let json = '';
    const grammarEvaluationState = new LlamaGrammarEvaluationState({ model, grammar });
    const tokenBias = () => (closersOwed > 0 ? closing : free);
    for await (const { text, tokens } of this.#stretch({ grammarEvaluationState, tokenBias })) {
      json += text;
      const call = text.endsWith('}') && (parseJson(json) as { name: string } | undefined);
      if (call) return this.#keep(call.name, json);
      if (closersOwed > 0) closersOwed -= Number(CLOSERS.has(text.trim()));
      else if (endsInLoop(tokens)) [closersOwed, looped] = [looped ? Infinity : 1, true];
    }
    // The engine is to learn that a call was begun, and that it was cut off.
    this.#calls.push({ id: '', name: /"name": ?"([^"]+)"/.exec(json)?.[1] ?? '', arguments: '' });
    this.#cutOff = true;
    return false;
  }

  #keep(name: string, json: string): boolean {
    // As written, so that long numbers keep their digits and the next prompt matches what the model has read.
    const written = json.replace(/^.*?"arguments": ?/, '').slice(0, -1);
    if (this.#calls.some((call) => call.name === name && call.arguments === written)) return false;
    this.#calls.push({ id: '', name, arguments: written });
    this.#written += `${json}\n${CALL.close}`;
    return true;
  }
}
