import { answer } from '../../scripted-model.ts';
import { between, textOf } from '../outputs.ts';

export const expected = {
  'both files are done in full': true,
  'headings, list items and table rows': [3, 2, 4],
  'the figures': ['7', '10', '11', '15', '12', '42'],
  'the first paragraph': true,
  'the last cell': true,
  'the last line': true,
};

export async function observe(run) {
  const [welcome, directions] = [
    await textOf(run, 'Welcome (Spanish).docx'),
    await textOf(run, 'Directions (Spanish).txt'),
  ];
  return {
    'both files are done in full': run.summary.includes('**2 of 2**'),
    'headings, list items and table rows': [/^#+ /gm, /^- /gm, /^\|/gm].map((mark) => welcome.match(mark)?.length),
    'the figures': `${welcome}\n${directions}`.replaceAll(':00', '').match(/\d+/g),
    'the first paragraph': /desayuno/i.test(welcome),
    'the last cell': /^\|.*noche.*\| 12 € \|/m.test(welcome),
    'the last line': /puente\.\s*$/.test(directions),
  };
}

const SPANISH = {
  breakfast: 'desayuno',
  night: 'noche',
  bridge: 'puente',
  the: 'el',
  welcome: 'bienvenidos',
  room: 'habitación',
};

/** Word by word. It skips the last passage until it is told so. */
export function script(asked) {
  const translations = Array.from(between('passages', asked).matchAll(/^\[(\d+)\] (.*)/gm), ([, number, text]) => ({
    number,
    translation: text.replace(/\w+/g, (word) => SPANISH[word.toLowerCase()] ?? word),
  }));
  return answer({ translations: asked.task.includes('exactly once') ? translations : translations.slice(0, -1) });
}
