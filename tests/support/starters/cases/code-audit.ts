import { answer } from '../../scripted-model.ts';
import { between, sheetsOf, textOf } from '../outputs.ts';

const FAULTS = {
  'the password': 'src/database.php:5',
  'SQL injection': 'public/orders.php:6',
  'unescaped output': 'public/orders.php:8',
  'the first item is skipped': 'src/basket.php:6',
};

export const expected = {
  ...Object.fromEntries(Object.keys(FAULTS).map((fault) => [fault, true])),
  'files reviewed': 4,
  'findings in the sound file': 0,
  'the password is shown': false,
};

export async function observe(run) {
  const { Findings, Files } = sheetsOf(run, 'Findings.xlsx');
  const places = Findings.map(({ File, Line }) => `${File}:${Line}`);
  const everything = JSON.stringify([Findings, run.summary, await textOf(run, 'Code audit.docx')]);
  return {
    ...Object.fromEntries(Object.entries(FAULTS).map(([fault, place]) => [fault, places.includes(place)])),
    'files reviewed': Files.filter(({ Status }) => Status === 'Reviewed').length,
    'findings in the sound file': places.filter((place) => place.includes('money')).length,
    'the password is shown': everything.includes('spokes'),
  };
}

const SIGNS = [
  [/query\(".*\$/, 'security', 'high', 'A visitor’s text goes into the query as it is.', 'Use a prepared statement.'],
  [/echo .* \. \$\w+ \./, 'security', 'medium', 'A visitor’s text goes into the page as HTML.', 'Escape it first.'],
  [/for \(\$i = 1;/, 'bug', 'high', 'The loop skips the first item, so the total is too low.', 'Start at 0.'],
];

/** It miscounts every line by one. */
export function reply(asked) {
  const lines = [...between('code', asked).matchAll(/^(\d+)\| (.*)/gm)];
  const findings = lines.flatMap(([, number, code]) =>
    SIGNS.filter(([sign]) => sign.test(code)).map(([, kind, severity, problem, fix]) => {
      return { line: Number(number) + 1, code, problem, fix, kind, severity };
    }),
  );
  return answer({ findings });
}
