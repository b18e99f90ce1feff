import { once } from 'node:events';
import { createServer } from 'node:http';

export const call = (name, args = {}) => ({ name, args });
export const calls = (...toolCalls) => ({ toolCalls });
/** Ends a step of a flow. */
export const answer = (values) => calls(call('answer', values));
export const finish = (summary, artifacts) => calls(call('finish', { summary, confidence: 0.9, artifacts }));

function describe(body) {
  const contents = (role) => body.messages.filter((message) => message.role === role).map(({ content }) => content);
  return {
    body,
    /** Holds the skill's instructions and its input. */
    task: contents('user')[0],
    turn: contents('assistant').length,
    results: contents('tool'),
    last: body.messages.at(-1).content,
  };
}

function* deltas(reply, id) {
  for (const word of reply.text?.match(/\s*\S+\s*/g) ?? []) yield { content: word };
  for (const [index, { name, args }] of (reply.toolCalls ?? []).entries()) {
    const text = typeof args === 'string' ? args : JSON.stringify(args);
    yield { tool_calls: [{ index, id: `call_${id}_${index}`, type: 'function', function: { name, arguments: '' } }] };
    yield { tool_calls: [{ index, function: { arguments: text } }] };
  }
}

/**
 * An OpenAI-compatible server on loopback. `script({ task, turn, results, last, body })` returns or resolves to text,
 * `{ text, toolCalls, finishReason, usage, hold }` or `{ status, error }`. The stream stays open until `hold` settles.
 * The set-up check, whose request offers a single tool, is answered without the script.
 */
export async function startScriptedModel(script, { key, models = ['scripted'] } = {}) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const json = (status, value) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));
    if (key && request.headers.authorization !== `Bearer ${key}`) {
      return json(401, { error: { message: 'Incorrect API key', code: 'invalid_api_key' } });
    }
    if (request.url === '/v1/models') return json(200, { data: models.map((id) => ({ id, object: 'model' })) });
    if (request.url !== '/v1/chat/completions') return json(404, { error: { message: 'Not found' } });

    const raw = await request.toArray().then(Buffer.concat, () => undefined);
    if (!raw) return;
    const asked = describe(JSON.parse(raw));
    const isCheck = asked.body.tools?.length === 1 && asked.body.tools[0].function.name !== 'answer';
    const id = isCheck ? 0 : requests.push(asked);
    const scripted = isCheck ? calls(call(asked.body.tools[0].function.name)) : await script(asked);
    const reply = typeof scripted === 'string' ? { text: scripted } : scripted;
    if (reply.status) return json(reply.status, { error: reply.error });

    response.writeHead(200, { 'content-type': 'text/event-stream' });
    const send = (chunk) => response.write(`data: ${JSON.stringify(chunk)}\n\n`);
    for (const delta of deltas(reply, id)) send({ choices: [{ index: 0, delta }] });
    await reply.hold;
    const finish_reason = reply.finishReason ?? (reply.toolCalls ? 'tool_calls' : 'stop');
    send({ choices: [{ index: 0, delta: {}, finish_reason }] });
    send({ choices: [], usage: { prompt_tokens: raw.length >> 2, completion_tokens: 20, ...reply.usage } });
    response.end('data: [DONE]\n\n');
  });
  await once(server.listen({ port: 0, host: '127.0.0.1', backlog: 4096 }), 'listening');

  const url = `http://127.0.0.1:${server.address().port}/v1`;
  return {
    url,
    requests,
    env: { SKILLBOOK_MODEL: `${models[0]}@custom`, SKILLBOOK_BASE_URL: url, SKILLBOOK_API_KEY: key ?? '' },
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
