import { positive } from '../json.ts';
import type { Server } from '../server.ts';
import { chat, listPlain, type Provider } from './provider.ts';

interface Props {
  default_generation_settings?: { n_ctx?: number };
  modalities?: { vision?: boolean };
}

/** This also tells llama.cpp from whatever else is on port 8080. */
const properties = (server: Server) =>
  server.lookUp(
    '../props',
    ({ default_generation_settings: settings, modalities }: Props) =>
      settings && { contextTokens: positive(settings.n_ctx), sees: modalities?.vision },
  );

export const llamacpp: Provider = {
  id: 'llamacpp',
  name: 'llama.cpp',
  local: true,
  addresses: ['http://127.0.0.1:9931/v1', 'http://127.0.0.1:8080/v1'],
  keyVariables: [],
  getUrl: 'https://github.com/ggml-org/llama.cpp',
  async list(server) {
    const { contextTokens: size } = await properties(server);
    return (await listPlain(server)).map((facts) => ({ ...facts, contextTokens: size ?? facts.contextTokens }));
  },
  describe: async (server, id) => ({ id, ...(await properties(server)) }),
  wire: chat,
};
