import { isLoopback } from './address.ts';
import { directFetch, type Incoming } from './direct-fetch.ts';
import { variable, type Environment } from './environment.ts';

export interface Outgoing {
  method: 'GET' | 'POST';
  headers: Record<string, string>;
  body: string | undefined;
  signal: AbortSignal;
}

export type Fetch = (url: string, init: RequestInit) => Promise<Response>;
export type Transport = (url: URL, request: Outgoing) => Promise<Incoming>;

export function proxiesOf(env: Environment): Record<'httpProxy' | 'httpsProxy' | 'noProxy', string> {
  const read = (name: string) => variable(env, name, name.toUpperCase()) ?? '';
  const [httpProxy = '', httpsProxy = ''] = [read('http_proxy'), read('https_proxy')].map((proxy) =>
    !proxy || proxy.includes('://') ? proxy : `http://${proxy}`,
  );
  return { httpProxy, httpsProxy, noProxy: read('no_proxy') };
}

function proxyFromEnvironment(env: Environment): Transport | undefined {
  const proxies = proxiesOf(env);
  if (!proxies.httpProxy && !proxies.httpsProxy) return undefined;
  const load = async () => {
    const { EnvHttpProxyAgent } = await import('undici');
    // Silence is timed by the caller.
    const timeouts = { headersTimeout: 0, bodyTimeout: 0 };
    return new EnvHttpProxyAgent({ ...proxies, ...timeouts });
  };
  let agent: ReturnType<typeof load> | undefined;
  return async (url, request) => {
    const proxy = await (agent ??= load());
    const { statusCode, headers, body } = await proxy.request({
      ...request,
      origin: url.origin,
      path: url.pathname + url.search,
    });
    return { status: statusCode, headers: { get: (name) => headers[name]?.toString() ?? null }, body };
  };
}

/** No route follows redirects, which would carry a key to another address. */
export function createTransport(env: Environment, fetch?: Fetch): Transport {
  if (fetch) {
    // Chromium opens only six HTTP/1.1 connections to a host, and plain loopback needs no proxy or certificate.
    return (url, request) =>
      url.protocol === 'http:' && isLoopback(url)
        ? directFetch(url, request)
        : fetch(url.href, { ...request, credentials: 'omit', redirect: 'error', cache: 'no-store' });
  }
  const proxied = proxyFromEnvironment(env);
  return proxied ? (url, request) => (isLoopback(url) ? directFetch : proxied)(url, request) : directFetch;
}
