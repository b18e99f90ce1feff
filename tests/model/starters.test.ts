import { isDeepStrictEqual } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { invokerFor } from '../../src-main/api/invoke.ts';
import { Runtime } from '../../src-main/api/runtime.ts';
import { LOOP_CHOICES } from '../../src-main/flow/loops.ts';
import { tempFolder } from '../support/folders.ts';
import { starters } from '../support/starters/index.ts';
import { embeddedEnv } from './embedded.ts';

// Each starter's example on the embedded model. It has to finish; how much of the output is right is printed.

const SECONDS = Number(process.env.STARTER_SECONDS ?? 900);

/** Goes on without items that failed, approves questions and changes to the samples, and refuses all else. */
function replyTo({ kind, options }) {
  if (options?.includes(LOOP_CHOICES.skip)) return { decision: 'answered', text: LOOP_CHOICES.skip };
  return { decision: ['approval', 'changes'].includes(kind) ? 'approved' : 'rejected' };
}

test.for(starters)('$skill', { timeout: (SECONDS + 60) * 1000 }, async ({ skill, expected, observe }) => {
  const runtime = await Runtime.open({
    origin: 'cli',
    env: { ...process.env, ...embeddedEnv, SKILLBOOK_HOME: tempFolder() },
  });
  onTestFinished(() => runtime.close());
  const invoke = invokerFor(runtime, 'cli');
  const answered = new Set();
  const stop = runtime.store.subscribe('inbox', () => {
    for (const request of runtime.inbox.open().filter(({ id }) => !answered.has(id))) {
      answered.add(request.id);
      void invoke('inbox.answer', { id: request.id, ...replyTo(request) });
    }
  });

  const { fields, input, attachments } = await invoke('library.example', { id: skill });
  const startedAt = Date.now();
  const id = await invoke('runs.start', {
    skill,
    args: fields,
    input,
    attachments,
    limits: { timeoutSeconds: SECONDS },
  });
  await (await runtime.runs()).released(id);
  const seconds = Math.round((Date.now() - startedAt) / 1000);
  stop();

  const run = await invoke('runs.get', { id });
  const events = run.branches.flatMap((branch) => runtime.history.events(id, branch.id));
  const requests = events.filter(({ type }) => type === 'model.replied').length;
  const found = run.status === 'completed' ? await observe(run, fields) : {};
  const labels = Object.keys(expected);
  const isRight = (label) => isDeepStrictEqual(found[label], expected[label]);
  const verdict = (label) =>
    isRight(label)
      ? `  right: ${label}`
      : `  WRONG: ${label}: ${JSON.stringify(found[label])}, not ${JSON.stringify(expected[label])}`;
  const score = `${labels.filter(isRight).length} of ${labels.length} right`;
  console.log(
    [`${skill}: ${run.status}, ${requests} requests, ${seconds} s, ${score}`, ...labels.map(verdict), run.summary].join(
      '\n',
    ),
  );
  expect(run.failure?.message ?? run.status).toBe('completed');
});
