import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkSkill } from '../../../src-main/library/review/index.ts';
import { tempFolder } from '../../support/folders.ts';
import { startHarness } from '../../support/harness.ts';
import { answer } from '../../support/scripted-model.ts';
import { script as pairInOrder } from '../../support/starters/cases/reconcile-tables.ts';
import { starters } from '../../support/starters/index.ts';
import { sheetsOf, textOf, wanted } from '../../support/starters/outputs.ts';

test('every starter passes the checks, and an example is a fresh copy from its own folder', async () => {
  const skill = '---\ninputs: { notes: file, loud: boolean }\n---\nRead the notes.';
  const { runtime, invoke, home } = await startHarness({
    'good/SKILL.md': skill,
    'good/example/form.yaml': 'notes: a.txt\nloud: yes\ninput: Be brief\nattachments: [a.txt]',
    'good/example/a.txt': 'Sample',
    'leaky/SKILL.md': skill,
    'leaky/example/form.yaml': 'notes: ../SKILL.md',
  });
  for (const { skill } of starters)
    expect(await checkSkill(skill, runtime.library), skill).toMatchObject({ errors: [], warnings: [] });

  const first = await invoke('library.example', { id: 'good' });
  expect(first).toMatchObject({ input: 'Be brief', fields: { loud: true }, attachments: [first.fields.notes] });
  writeFileSync(first.fields.notes, 'Changed');
  expect(readFileSync((await invoke('library.example', { id: 'good' })).fields.notes, 'utf8')).toBe('Sample');
  await expect(invoke('library.example', { id: 'leaky' })).rejects.toThrow('not in that folder');
  expect(existsSync(join(home, 'skills/good/example/form.yaml'))).toBe(true);
});

test('tables are reconciled across lost zeros, blank keys and dates that only the person can read', async () => {
  const folder = tempFolder({
    'ours.csv': 'Code;Day;Sum\n007;03/04/2026;10,00\n008;05/04/2026;0,30\n009;06/04/2026;5,00\n;07/04/2026;1,00\n',
    'theirs.csv': "No,It's day,Total\n7,2026-04-03,10.01\n8,2026-05-04,0.3\n9,2026-04-06,\n",
  });
  const harness = await startHarness({}, pairInOrder);
  const args = { first_table: join(folder, 'ours.csv'), second_table: join(folder, 'theirs.csv'), tolerance: '0.01' };
  const id = await harness.start('reconcile-tables', { args });
  expect((await harness.answer('choice', 'answered', '2026-04-03')).title).toContain('03/04/2026');
  const sheets = sheetsOf(await harness.ended(id), 'Reconciliation.xlsx');
  expect(sheets.Matched).toMatchObject([{ Code: '007', Day: '2026-04-03' }]);
  expect(sheets.Different.map((row) => `${row.Code} ${row['Differs in']}`)).toEqual(['008 Day', '009 Sum']);
  expect(sheets['Nothing to match on']).toMatchObject([{ Table: 'first', Entry: '4' }]);
});

test('Chinese notes give Chinese minutes, in which an invented owner is marked', async () => {
  const harness = await startHarness({}, (asked) => {
    if (wanted(asked).includes('overview')) return answer({ title: '周会', date: '3月9日', overview: '讨论了新店。' });
    const actions = [
      { task: '订购咖啡机', owner: '运营部', due: '3月14日' },
      { task: '印传单', owner: '财务部', due: '4日' },
    ];
    return answer({ gist: '新店', decisions: [], actions, questions: [] });
  });
  const pasted_notes = '周会\n运营部在3月14日前订购咖啡机。\n传单还没人印。';
  const text = await textOf(
    await harness.run('meeting-notes', { args: { pasted_notes }, input: '请简短' }),
    '会议纪要.docx',
  );
  expect(text).toContain('| 订购咖啡机 | 运营部 | 3月14日 |\n| 印传单 | 财务部（待核实） | 4日（待核实） |');
  expect(text).not.toContain('3月9日');
  expect(harness.model.requests[0].task).toMatch(/传单还没人印.*The person said:\n请简短$/s);
});
