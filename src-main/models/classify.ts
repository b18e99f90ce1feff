import { errorCode } from '../base/problem.ts';
import { oneLine } from '../base/text.ts';
import { Refusal, refusalOf, type Kind, type Party } from './refusal.ts';

// The first match decides. Bodies come before statuses, which providers use for different things.
const BY_BODY: [RegExp, Kind][] = [
  [/openrouter_in_flight_budget/, 'rate-limited'],
  [
    /insufficient_quota|credit_balance_exhausted|spend_limit_(exceeded|reached)|usage_limit_exceeded|credit balance is too low|(specified|workspace) (API )?usage limits|insufficient (balance|credits)|(key|budget) limit exceeded|credits are depleted/i,
    'no-credit',
  ],
  [
    /context_length_exceeded|exceeds? the (available )?context|maximum context length|prompt is too long|input token count|greater than the context length|exceed_context_size|context size has been exceeded|exceed context limit|request.too.large/i,
    'context-full',
  ],
  [
    /invalid_api_key|API_KEY_INVALID|(valid|invalid|incorrect) (x-)?api.key|api key (not valid|expired)|authentication_error|anthropic-workspace-id/i,
    'bad-key',
  ],
  [
    /(not|n't) support (tool|function)|no endpoints found that support tool|(tools?|tool use|tool calling|function calling)\W+(is |are )?(not (supported|enabled)|unsupported)|requires --(jinja|enable-auto-tool-choice)/i,
    'no-tools',
  ],
  [
    /model_not_found|not a valid model|(unknown|invalid|no such) model|no endpoints found for|\bmodels?\b[^\n]{0,120}\b(not found|not exist)|not_found_error.{0,40}model:/i,
    'unknown-model',
  ],
  [/rate_limit|RESOURCE_EXHAUSTED/, 'rate-limited'],
  [/overloaded/i, 'overloaded'],
];

function byStatus(status: number, body: string, party: Party): Kind {
  if (status === 401 || (status === 403 && (!party.key || /unauthori[sz]ed|auth\w+ failed|"forbidden"/i.test(body))))
    return 'bad-key';
  if (status === 402) return 'no-credit';
  if (status === 413) return 'context-full';
  if (status === 429) return 'rate-limited';
  if (status === 404 || status === 405 || (status >= 300 && status < 400)) return 'wrong-address';
  if (status === 407) return 'unreachable';
  if ([502, 503, 529].includes(status)) return 'overloaded';
  // A gateway stopped waiting, but the model behind it may have gone on working.
  if ([200, 408, 504, 524].includes(status)) return 'interrupted';
  return status >= 500 ? 'failing' : 'refused';
}

interface ErrorBody {
  error?: ErrorBody | string;
  message?: unknown;
  detail?: unknown;
  code?: unknown;
  metadata?: { raw?: unknown };
}

function innermost(body: unknown): ErrorBody {
  if (Array.isArray(body)) return innermost(body[0]);
  if (typeof body !== 'object' || body === null) return { message: body };
  const { error, message } = body as ErrorBody;
  return error && !(message && typeof error === 'string') ? innermost(error) : body;
}

const asText = (value: unknown) => (typeof value === 'string' ? value : (JSON.stringify(value) ?? ''));

function conceal(text: string, key: string | undefined): string {
  if (!key) return text;
  // A placeholder key such as "x" also occurs inside ordinary words.
  if (key.length < 8) return text.replace(new RegExp(`(?<!\\w)${RegExp.escape(key)}(?!\\w)`, 'g'), '[key]');
  return text.replaceAll(key, '[key]').replaceAll(JSON.stringify(key).slice(1, -1), '[key]');
}

function retryAfter(header: string | null | undefined, detail: string): number | undefined {
  const stated = header?.trim() || /"retryDelay":"([\d.]+)s"/.exec(detail)?.[1] || '';
  const wait = /^[\d.]+$/.test(stated) ? Number(stated) * 1000 : Date.parse(stated) - Date.now();
  return Number.isFinite(wait) ? Math.max(0, wait) : undefined;
}

/** Classifies an error body, parsed where it was JSON. An error inside a stream has status 200. */
export function readRefusal(party: Party, status: number, body: unknown, retryHeader?: string | null): Refusal {
  const isPage = typeof body === 'string' && /^\s*</.test(body);
  const error = innermost(isPage ? '' : body);
  const whole = isPage ? '' : asText(body).slice(0, 16_000);
  const said = oneLine(conceal(asText(error.metadata?.raw ?? error.message ?? error.detail), party.key), 300);
  const stated = status === 200 && typeof error.code === 'number' && error.code >= 400 ? error.code : status;
  const kind = BY_BODY.find(([pattern]) => pattern.test(whole))?.[1] ?? byStatus(stated, whole, party);
  const more = { said, detail: conceal(whole, party.key), retryAfterMs: retryAfter(retryHeader, whole) };
  return Object.assign(refusalOf(kind, party, said), more);
}

/** Classifies a request that got no answer. Node names the cause in codes, and Chromium in messages. */
export function readNetworkFailure(party: Party, error: unknown): Refusal {
  const describe = (value: unknown) => (value instanceof Error ? `${errorCode(value)} ${value.message}` : '');
  const cause = errorCode(error) === 'ENOTCONN' ? '' : describe(error) + describe((error as Error | undefined)?.cause);
  if (/CERT|SELF_SIGNED|UNABLE_TO_VERIFY/.test(cause)) {
    const message = `This computer does not trust the security certificate of ${party.name}. Check the address, or ask whoever runs your network.`;
    return new Refusal('unreachable', message);
  }
  if (/EPROTO|SSL_|HPE_|redirect/i.test(cause)) return refusalOf('wrong-address', party);
  const wasSent =
    /ECONNRESET|EPIPE|UND_ERR_SOCKET|ERR_(CONNECTION_(RESET|CLOSED)|EMPTY_RESPONSE|HTTP2|QUIC|NETWORK_(CHANGED|IO))/;
  return refusalOf(wasSent.test(cause) && !/before secure TLS/.test(cause) ? 'interrupted' : 'unreachable', party);
}
