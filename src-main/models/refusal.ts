import type { Provider } from './providers/provider.ts';
import { ModelError, type ModelErrorCode } from './types.ts';

/** A failure that the server reported or that kept the request from arriving, with what a retry needs to know. */
export class Refusal extends ModelError {
  /** The server's own words, without the key. */
  detail = '';
  /** Its message alone, on one line. */
  said = '';
  /** The allowance of Timing under which a repeat is free. */
  retry: 'rateLimited' | 'overloaded' | 'failing' | undefined;
  retryAfterMs: number | undefined;
  /** No model server is at this address, so another reading of the address may be tried. */
  wrongAddress = false;
}

/** Who refused. */
export interface Party {
  readonly provider: Provider;
  /** What a sentence calls it, such as "OpenAI" or "the server at localhost:8080". */
  readonly name: string;
  readonly isPrivate: boolean;
  readonly key: string | undefined;
}

export type Kind = ModelErrorCode | 'failing' | 'wrong-address';

const sentence = (text: string) => text.replace(/^the /, 'The ');

export function refusalOf(kind: Kind, { name, provider, key, isPrivate }: Party, said = ''): Refusal {
  const quote = said && ` It said: ${said}`;
  const refusal = (code: ModelErrorCode, message: string, more: Partial<Refusal> = {}) =>
    Object.assign(new Refusal(code, sentence(message)), more);
  switch (kind) {
    case 'bad-key': {
      const advice = /workspace-id/.test(said)
        ? 'It belongs to no workspace: create a key inside one, and paste that.'
        : 'Copy the whole key again, or create a new one.';
      const message = key ? `${name} did not accept the key. ${advice}` : `${name} needs a key. Add one in Settings.`;
      return refusal(kind, message, { fixUrl: provider.local ? undefined : provider.getUrl });
    }
    case 'no-credit': {
      const message = `Your account with ${name} is out of credit or has reached its spending limit. Add credit or raise the limit, then try again.`;
      return refusal(kind, message, { fixUrl: provider.creditUrl });
    }
    case 'context-full':
      return refusal(kind, 'This job is too long for the model to read at once. Choose a model that can read more.');
    case 'no-tools':
      return refusal(kind, `This model cannot use tools, which skills need. Choose another model.${quote}`);
    case 'unknown-model':
      return refusal(kind, `${name} has no such model for you. Check its name, or choose one from the list.${quote}`);
    case 'rate-limited': {
      const message = `${name} is limiting how fast you can send requests. Wait a little, then try again.${quote}`;
      return refusal(kind, message, { retry: 'rateLimited' });
    }
    case 'overloaded':
      return refusal(kind, `${name} is too busy to answer. Try again in a few minutes.${quote}`, { retry: kind });
    case 'failing':
      return refusal('overloaded', `${name} had a fault of its own. Try again later.${quote}`, { retry: kind });
    case 'wrong-address': {
      const message = `${name} answered, but not as a model server does. Check the address, and whether your network wants you to sign in.${quote}`;
      return refusal('unreachable', message, { wrongAddress: true });
    }
    case 'unreachable': {
      const advice = isPrivate ? 'that it is running and the address is right' : 'your internet connection';
      return refusal(kind, `Skillbook cannot reach ${name}. Check ${advice}, then try again.`, { retry: 'failing' });
    }
    case 'interrupted':
      return refusal(kind, `The reply from ${name} stopped before it was complete. Try again.${quote}`);
    default:
      return refusal('refused', `${name} refused the request.${quote}`);
  }
}
