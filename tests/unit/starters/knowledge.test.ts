import { once } from 'node:events';
import { readdirSync, statSync, utimesSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { confirm } from '../../../resources/skills/code-audit/_findings.js';
import { prepare } from '../../../resources/skills/code-audit/_sources.js';
import { passagesIn } from '../../../src-main/library/search/file-passages.ts';
import { modelFolder } from '../../../src-main/library/search/model.ts';
import { tempFolder, writeFiles } from '../../support/folders.ts';
import { startHarness } from '../../support/harness.ts';
import { answer } from '../../support/scripted-model.ts';
import { between, sheetsOf, textOf, wanted } from '../../support/starters/outputs.ts';
import { realModel, startHub } from '../search/hub.ts';

const searchModel = await realModel();
const folderOf = (files) => writeFiles(join(tempFolder(), 'Papers'), files);

test('a brief cites only what was fetched and quoted truly, and says what to set up', async () => {
  const site = createServer(({ url }, response) => {
    const results = ['tides', 'gone'].map((name) => ({
      url: `${address}/${name}`,
      title: name,
      content: 'Free ferries',
    }));
    if (url.startsWith('/search')) return response.end(JSON.stringify({ results }));
    response.statusCode = url === '/tides' ? 200 : 404;
    response.end('<title>Tides</title><p>The <a href="/ferry">ferry</a> now costs £4.50 each way.</p>');
  });
  await once(site.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => site.close().closeAllConnections());
  const address = `http://127.0.0.1:${site.address().port}`;
  const harness = await startHarness({}, (asked) => {
    if (wanted(asked).includes('points')) {
      const quote = between('page', asked).split('\n').at(-1);
      const untrue = ['The ferry is free for everyone.', quote.replace('4.50', '450')];
      return answer({ points: [quote, ...untrue].map((quote) => ({ quote, point: 'It costs £9.' })) });
    }
    const facts = asked.task.includes('not accepted') ? '1' : '7';
    const texts = ['A crossing is £4.50. https://made-up.invalid/a', 'A return is £8.'];
    return answer({ headline: 'Fares rise 80%', takeaways: texts.map((text) => ({ text, facts })) });
  });
  const bare = await harness.run('web-brief', { input: 'ferry fares' });
  expect(bare.failure.message).toMatch(/Choose a search service in Settings\. Or type the addresses/);

  await harness.invoke('webSearch.choose', { choice: 'searxng', address });
  const id = await harness.start('web-brief', { input: 'ferry fares' });
  await harness.answer('grant', 'approved');
  const run = await harness.ended(id);
  const text = await textOf(run, '.docx');
  expect(text).toContain('The ferry now costs £4.50 each way.');
  expect(text).not.toMatch(/free|£450|£9|£8|80%|made-up/i);
  expect(run.summary).toContain(`- A crossing is £4.50. [\\[1\\]](<${address}/tides>)`);
  expect(run.summary).toMatch(/Left out.*gone answered with status 404.*did not bear out: 3/s);
});

const PAPERS = {
  'rules.txt': `${'\n'.repeat(6)}Pets are welcome on Fridays.`,
  'rent.txt': 'The rent is due monthly, under account IP-2041.',
  '合同.txt': '押金在退租后二十八天内退还。',
  'torn.pdf': '%PDF-1.7 cut short',
};

test.skipIf(!searchModel)('a search goes by words until the model is wanted, and embeds a text once', async () => {
  const hub = await startHub(searchModel);
  const harness = await startHarness({}, undefined, { env: { HF_ENDPOINT: hub.url, SKILLBOOK_MODEL: '' } });
  async function search(query, decision) {
    const id = await harness.start('search-workspace', { args: { query, folder: folderOf(PAPERS) } });
    if (decision) await harness.answer('install', decision);
    return (await harness.ended(id)).summary;
  }
  expect(await search('押金', 'rejected')).toMatch(/1\. Papers\/合同.txt.*未搜索（1）.*torn\.pdf.*damaged/s);
  expect(hub.requests).toEqual([]);
  expect(await search('may I bring a dog', 'approved')).toMatch(/by meaning.*1\. Papers\/rules.txt\*\* · line 7/s);

  const cache = join(modelFolder(harness.home), 'files');
  const kept = () => readdirSync(cache).map((name) => statSync(join(cache, name)).ino);
  const before = kept();
  expect(await search('IP-2041')).toContain('1. Papers/rent.txt');
  expect(kept()).toEqual(before);
});

test('a passage knows its page, slide or row, and none is too long for the model', () => {
  const places = (text) => passagesIn(text, { hasLines: false, hasHeadings: true });
  expect(places('[PDF page 1]\nOne\n\n[PDF page 2]\nTwo')).toMatchObject([{ page: 1 }, { page: 2, text: 'Two' }]);
  expect(places('## Slide 3: Costs\nUp')).toMatchObject([{ slide: 3, text: 'Costs\nUp' }]);
  expect(places('## Sheet: May\n|  | A |\n| --- | --- |\n| 4 | Tea |')).toMatchObject([{ sheet: 'May', row: 4 }]);
  const long = places('很长的句子。'.repeat(300) + 'x'.repeat(1200)).map(({ text }) => text);
  expect([long.join('').length, long.every(({ length }) => length <= 502)]).toEqual([3000, true]);
});

test('a folder report has a row for every file, whatever became of it', async () => {
  const harness = await startHarness({}, (asked) => {
    if (wanted(asked).includes('topics')) return answer({ topics: [{ name: 'House' }] });
    const text = between('document', asked).trim();
    return text.includes('rent') ? 'I would rather not.' : answer({ summary: `=${text}`, topic: 'House' });
  });
  const folder = folderOf({ ...PAPERS, '.DS_Store': 'x', 'a.zip': 'one', 'b.zip': 'two', 'old/a.zip': 'one' });
  utimesSync(join(folder, 'b.zip'), new Date(2015, 0, 2), new Date(2015, 0, 2));
  const run = await harness.run('knowledge-report', { args: { folder } });
  const [rows] = Object.values(sheetsOf(run, 'All files.xlsx'));
  expect(Object.fromEntries(rows.map(({ File, Status }) => [File, Status]))).toEqual({
    ...{ '.DS_Store': 'Counted only', 'a.zip': 'Counted only', 'b.zip': 'Counted only', 'old/a.zip': 'Exact copy' },
    ...{ 'rules.txt': 'Summed up', '合同.txt': 'Summed up', 'rent.txt': 'Not read', 'torn.pdf': 'Not read' },
  });
  expect(run.summary).toMatch(/^8 files.*24 months \(1\)\n\n- b\.zip \(2015-01-02\)/s);

  const bare = await harness.run('knowledge-report', { args: { folder: folderOf({ 'a.zip': 'one' }) } });
  expect(bare.summary).toMatch(/^1 file, 3 B in all/);
});

test('an audit hides secrets from the model, and leaves ordinary code alone', () => {
  const secret = 'Zq7'.repeat(16);
  const leaks = [
    `const apiKey: string = "a${secret}";`,
    `connect('postgres://shop:b${secret}@db/shop')`,
    `headers = { Authorization: 'Bearer c${secret}' }`,
    `if (given === 'x' || password === 'd${secret}') open();`,
    `define('DB_PASSWORD', 'e${secret}');`,
    `use("${['ghp', secret].join('_')}")`,
    ['-----BEGIN RSA PRIVATE', `KEY-----\nf${secret}\n-----END RSA PRIVATE KEY-----`].join(' '),
  ];
  const sound = [
    'const password = process.env.PASSWORD;',
    "const TOKEN = 'access_token';",
    "fetch(url, { credentials: 'include' });",
    'const url = `https://shop.example/?token=${token}`;',
    "const bypass = 'always';",
  ];
  const { parts, secrets, files } = prepare(
    folderOf({
      'leaks.js': [...leaks, `log('g${secret}')`].join('\r\n'),
      'sound.js': sound.join('\n'),
      '.env': `PORT=80\nMAIL_PASSWORD=g${secret}`,
      'node_modules/x/index.js': leaks[0],
    }),
  );
  expect(JSON.stringify(parts)).not.toContain('Zq7');
  expect(parts[1].text.replace(/^\d+\| /gm, '')).toBe(sound.join('\n'));
  expect(secrets.map(({ file, line }) => `${file}:${line}`)).toEqual([
    '.env:2',
    ...leaks.map((_, index) => `leaks.js:${index + 1}`),
  ]);
  expect(files.map(({ status }) => status)).toEqual(['scanned', 'reviewed', 'generated', 'reviewed']);
});

test('a finding moves to its true line, an invented one is dropped, and a secret that the model saw is hidden', () => {
  const lines = Array.from({ length: 900 }, (_, index) => `step(${index + 1}, true);`);
  lines[879] = "login('admin', 'open-sesame');";
  const { parts } = prepare(folderOf({ 'long.js': lines.join('\n') }));
  const finding = (code, kind, severity) => ({
    line: 3,
    code,
    kind,
    severity,
    problem: 'It has open-sesame.',
    fix: '',
  });
  const findings = [
    finding('850|   step(850,true)', 'bug', 'high'),
    finding('eval(input)', 'security', 'high'),
    finding(lines[879], 'security', 'low'),
    finding(lines[879], 'secret', 'high'),
  ];
  const result = confirm(parts, [{ id: parts.length - 1, findings }], [], { problem: 'A secret.', fix: '' });
  expect(result.findings.map(({ kind, line }) => `${kind} ${line}`)).toEqual(['secret 880', 'bug 850', 'security 880']);
  expect([result.unconfirmed, JSON.stringify(result).includes('sesame')]).toEqual([1, false]);
});
