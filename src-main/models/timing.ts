/** Every wait of this folder, in milliseconds. */
export interface Timing {
  /** Silence before a reply's first byte, and between its bytes. */
  firstByte: number;
  idle: number;
  /** The first pause after a refusal. It doubles each time. */
  firstPause: number;
  /** How long each kind of refusal is retried. */
  rateLimited: number;
  overloaded: number;
  failing: number;
  /** A model list, or other small answer. */
  lookUp: number;
  /** Long enough to type a password into the keychain's prompt. */
  keychain: number;
  /** How long a model on this computer stays in memory after its last reply. */
  unloadAfter: number;
}

const MINUTE = 60_000;

export const HOSTED_TIMING: Timing = {
  firstByte: 5 * MINUTE,
  idle: 5 * MINUTE,
  firstPause: 400,
  rateLimited: 3 * MINUTE,
  overloaded: MINUTE,
  failing: 2500,
  lookUp: 15_000,
  keychain: 20_000,
  unloadAfter: 5 * MINUTE,
};

/** A local server is silent while it loads the model and reads the prompt, and some hold back a whole tool call. */
export const LOCAL_TIMING: Timing = { ...HOSTED_TIMING, firstByte: 30 * MINUTE, idle: 15 * MINUTE };
