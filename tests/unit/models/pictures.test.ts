import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Conversation } from '../../../src-main/engine/conversation.ts';
import { familySees, withPictures } from '../../../src-main/models/pictures.ts';
import { tempFolder } from '../../support/folders.ts';
import { fails, failure, json, modelOn, result, says, user } from './support.ts';

const [PNG, JPEG] = [Buffer.from('\x89PNG', 'latin1'), Buffer.from([0xff, 0xd8, 0xff])];
const [png, jpeg] = [PNG.toString('base64'), JPEG.toString('base64')];
const [pngUrl, jpegUrl] = [`data:image/png;base64,${png}`, `data:image/jpeg;base64,${jpeg}`];

function history() {
  const folder = tempFolder({ 'a.png': PNG, 'b.jpg': JPEG });
  const toolCalls = ['c1', 'c2'].map((id) => ({ id, name: 'read', arguments: '{}' }));
  const messages = [
    { ...user('Look'), pictures: [join(folder, 'a.png')] },
    { role: 'assistant', content: '', toolCalls },
    { ...result(toolCalls[0]), pictures: [join(folder, 'b.jpg')] },
    result(toolCalls[1]),
  ];
  return { folder, messages };
}

async function sentTo(provider, options) {
  const { ask, sent } = await modelOn(provider, fails(400, 'No'), options);
  await failure(ask(history()));
  return sent()[0].body;
}

test('Chat Completions gets a turn’s pictures after its last result, and files are read once', async () => {
  const { ask, sent } = await modelOn('gemini', says('ok'), { model: 'gemini-3-pro' });
  const { folder, messages } = history();
  await ask({ messages });
  rmSync(folder, { recursive: true });
  await ask({ messages });
  const [first, second] = sent().map(({ body }) => body.messages);
  const shows = (url) => ({ role: 'user', content: [{ type: 'text' }, { type: 'image_url', image_url: { url } }] });
  const plain = { role: 'tool', content: 'done' };
  expect(first).toMatchObject([{ role: 'system' }, shows(pngUrl), { role: 'assistant' }, plain, plain, shows(jpegUrl)]);
  expect(second).toEqual(first);
});

test('the other protocols get pictures inside the message or result', async () => {
  const { input } = await sentTo('openai', { model: 'gpt-5.4' });
  expect(input[0].content[1]).toMatchObject({ type: 'input_image', image_url: pngUrl });
  expect(input[3].output).toMatchObject([{ type: 'input_text' }, { type: 'input_image', image_url: jpegUrl }]);

  const { messages } = await sentTo('anthropic', { model: 'claude-sonnet-4-5' });
  expect(messages[0].content[0]).toEqual({
    type: 'image',
    source: { type: 'base64', media_type: 'image/png', data: png },
  });
  expect(messages[2].content[0].content[1].source).toMatchObject({ media_type: 'image/jpeg', data: jpeg });

  const ollama = await sentTo('ollama', { routes: { '/api/show': json({ capabilities: ['completion', 'vision'] }) } });
  expect(ollama.messages.map(({ images }) => images)).toEqual([undefined, [png], undefined, [jpeg], undefined]);
});

test('a model that does not see is told what was left out, and the provider’s word beats the name', async () => {
  const routes = { '/v1/models': json({ data: [{ id: 'gpt-5', architecture: { input_modalities: ['text'] } }] }) };
  const { messages } = await sentTo('openrouter', { model: 'gpt-5', routes });
  expect(messages).toHaveLength(5);
  expect(messages[1].content).toContain('cannot see pictures');
  const names = [
    'gpt-4o',
    'o3',
    'o3-mini',
    'gpt-oss-20b',
    'gpt-3.5-turbo',
    'deepseek-chat',
    'qwen3-vl-8b',
    'gemma-3-1b',
  ];
  expect(names.filter(familySees)).toEqual(['gpt-4o', 'o3', 'qwen3-vl-8b']);
});

test.each([400, 404, 500])('a server that refuses pictures with %i says so, once', async (status) => {
  const { ask, sent } = await modelOn('custom', fails(status, 'image input is not supported'), { model: 'llava' });
  expect((await failure(ask(history()))).message).toContain('did not accept the pictures');
  expect(sent()).toHaveLength(1);
});

test('a long history keeps its latest pictures, and drops old ones many at a time', async () => {
  const [{ pictures }] = history().messages;
  const messages = Array.from({ length: 70 }, () => ({ ...user('Look'), pictures }));
  const firstShown = async (length) =>
    (await withPictures(messages.slice(0, length), true)).findIndex(({ images }) => images);
  expect([await firstShown(60), await firstShown(61), await firstShown(70)]).toEqual([0, 31, 31]);
  expect((await withPictures(messages, true))[0].content).toContain('not shown');
});

test('pictures count towards a budget’s upper bound', () => {
  const most = (pictures) => new Conversation({ system: '', tools: [], bytes: 0 }, 'Hi', pictures).prompt(0).mostTokens;
  expect(most(['a.png', 'b.png']) - most()).toBe(10_000);
});

test('only a server on this computer is held to a tool call, and only while it accepts that', async () => {
  const choices = async (provider, replies) => {
    const { ask, sent } = await modelOn(provider, replies);
    await ask({ mustCallTool: true });
    await ask();
    return sent().map(({ body }) => body.tool_choice);
  };
  expect(await choices('llamacpp', says('ok'))).toEqual(['required', undefined]);
  expect(await choices('deepseek', says('ok'))).toEqual([undefined, undefined]);
  expect(await choices('custom', [fails(400, 'Not while thinking'), says('ok')])).toEqual([
    'required',
    undefined,
    undefined,
  ]);
});
