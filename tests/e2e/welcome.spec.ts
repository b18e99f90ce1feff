import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, test } from './support/app.ts';
import { button, watchOpening } from './support/screens.ts';

/** Answers as LM Studio and OpenRouter do, with one model for each way in which the check can end. */
async function startProviders() {
  const ids = ['able', 'chatty', 'costly', 'gone'];
  const routes = {
    '/api/v1/models': {
      models: ids.map((key) => ({ type: 'llm', key, capabilities: { trained_for_tool_use: key !== 'chatty' } })),
    },
    '/v1/auth/keys': { key: 'sk-or-signed-in' },
    '/v1/key': { data: {} },
    '/v1/models': {
      data: Array.from({ length: 400 }, (_, n) => ({
        id: `maker/m${n}`,
        name: `Model ${n}`,
        pricing: { prompt: '0.000003', completion: '0.000015' },
      })),
    },
  };
  const server = createServer(async (request, response) => {
    const json = (status, value) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));
    const path = request.url.split('?')[0];
    if (routes[path]) return json(200, routes[path]);
    if (path !== '/v1/chat/completions') return json(404, {});
    const { model, tools } = JSON.parse(Buffer.concat(await request.toArray()));
    if (model === 'costly') return json(402, { error: { message: 'Insufficient credits' } });
    if (model === 'gone') return json(404, { error: { message: 'No such model', code: 'model_not_found' } });
    const called = { index: 0, id: 'a', type: 'function', function: { name: tools[0].function.name, arguments: '{}' } };
    const delta = model === 'chatty' ? { content: 'Hello' } : { tool_calls: [called] };
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(
      `data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason: 'stop' }] })}\n\ndata: [DONE]\n\n`,
    );
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `http://127.0.0.1:${server.address().port}/v1`;
}

test('the wizard explains each failure, connects a model, and ends in the tour', async ({ app }) => {
  const url = await startProviders();
  const keyed = await app.model(() => '', { connect: false, key: 'right' });
  const page = await app.launch({ wizard: true, env: { SKILLBOOK_LMSTUDIO_URL: url, SKILLBOOK_OPENROUTER_URL: url } });
  const opened = await watchOpening(app);
  const alert = page.getByRole('alert');
  const providers = page.getByRole('group').getByRole('button');

  await expect(providers).toHaveCount(10);
  await expect(providers.first()).toHaveText(/LM Studio.*Running/);

  await test.step('a wrong key, then a server that has gone', async () => {
    await page.getByRole('button', { name: 'Custom server' }).click();
    await page.getByLabel('Server address').fill(keyed.url);
    await page.getByLabel('API key').fill('wrong');
    await page.keyboard.press('Enter');
    await expect(alert).toContainText('The key did not work');
    await button(alert, 'Change the key').click();
    await expect(page.getByLabel('API key')).toBeFocused();

    keyed.close();
    await button(page, 'Continue').click();
    await expect(alert).toContainText('The server cannot be reached');
    await button(alert, 'Check the address').click();
    await expect(page.getByLabel('Server address')).toBeFocused();
    await button(page, 'Back').click();
  });

  await test.step('signing in, and searching hundreds of models', async () => {
    await page.getByRole('button', { name: 'OpenRouter' }).click();
    await button(page, 'Sign in with your browser').click();
    await button(page, 'Cancel').click();
    await button(page, 'Sign in with your browser').click();
    await expect(page.getByRole('button', { name: 'Finish signing in' })).toBeVisible();
    await expect(async () => {
      const callback = new URL((await opened()).at(-1)).searchParams.get('callback_url');
      await fetch(`${callback.replace('localhost', '127.0.0.1')}?code=granted`);
    }).toPass();
    await expect(page.getByLabel('Search models')).toBeFocused();
    await page.keyboard.type('model 399');
    await expect(page.getByRole('option')).toHaveText([/Model 399.*\$3\.00 in · \$15\.00 out/]);
    await button(page, 'Back').click();
    await button(page, 'Back').click();
  });

  await test.step('models that cannot be used', async () => {
    await providers.first().click();
    await expect(page.getByRole('option').last()).toHaveText(/chatty.*Can’t use tools/);
    const faults = [
      ['chatty', 'This model cannot run skills', 'Choose another model'],
      ['gone', 'That model was not found', 'Choose another model'],
      ['costly', 'Your account is out of credit', 'Try again'],
    ];
    for (const [model, title, fix] of faults) {
      await page.getByRole('option', { name: model }).click();
      await button(page, 'Test and connect').click();
      await expect(alert).toContainText(title);
      await expect(button(alert, fix)).toBeVisible();
    }
    expect((await app.invoke('models.overview')).defaultModel).toBeUndefined();
  });

  await page.getByLabel('Search models').fill('typed-by-hand');
  await expect(page.getByRole('option')).toHaveText(['Use “typed-by-hand”']);
  await page.keyboard.press('Enter');
  await button(page, 'Test and connect').click();
  await expect(page.getByText('typed-by-hand is connected.')).toBeVisible();
  expect((await app.invoke('models.overview')).defaultModel).toBe('typed-by-hand@lmstudio');

  await button(page, 'Send a test notification').click();
  await button(page, 'No, I didn’t').click();
  await expect(page.getByText('Something is hiding notifications')).toBeVisible();
  await button(page, 'Continue').click();

  await button(page, 'Take the tour').click();
  await button(page, 'Approve').click();
  await expect(button(page, 'Preview Tour report.md')).toBeVisible();
  expect(await app.invoke('preferences.get')).toMatchObject({ welcomed: true });
  await app.invoke('models.disconnect', { provider: 'openrouter' });
});

test('with no keychain the wizard says so, and skipping leads to the tour', async ({ app }) => {
  const page = await app.launch({ wizard: true, env: { DBUS_SESSION_BUS_ADDRESS: `unix:path=${app.home}/no-bus` } });
  await page.getByRole('button', { name: 'Anthropic' }).click();
  if (process.platform === 'linux') await expect(page.getByText('keeps the key only until you quit')).toBeVisible();

  await button(page, 'Skip set-up').click();
  await expect(button(page, 'Take the tour')).toBeVisible();
  await expect(button(page, 'Connect a model')).toBeVisible();
  await page.reload();
  await expect(page.getByLabel('What do you need done?')).toBeFocused();
});
