import { answer } from '../../scripted-model.ts';
import { between, textOf, wanted } from '../outputs.ts';

export const expected = {
  'the opening is decided': true,
  'the price rise is decided': true,
  'the dropped idea is no action': undefined,
  'the machine': ['Operations', '10 March'],
  'the price list': ['Finance', '20 March'],
  'the flyers': ['Marketing', '27 March'],
  'the cups have no date': ['Warehouse', 'Not stated'],
  'the open question': true,
};

export async function observe(run) {
  const text = await textOf(run, 'Minutes.docx');
  const section = (title) => text.split(/^#+ /m).find((part) => part.startsWith(title)) ?? '';
  const action = (word) =>
    new RegExp(`^\\|[^|]*${word}[^|]*\\| (.*?) \\| (?:by )?(.*?) \\|`, 'im').exec(text)?.slice(1);
  return {
    'the opening is decided': /18 April|April 18/.test(section('Decisions')),
    'the price rise is decided': section('Decisions').includes('5%'),
    'the dropped idea is no action': action('loyalty'),
    'the machine': action('espresso'),
    'the price list': action('price list'),
    'the flyers': action('flyers'),
    'the cups have no date': action('cups'),
    'the open question': section('Open questions').includes('Saturday'),
  };
}

export function script(asked) {
  if (wanted(asked).includes('overview')) {
    const [, title, date] = /^(.*), (.*)/.exec(between('opening', asked));
    return answer({ title, date, overview: between('discussed', asked) });
  }
  const notes = between('notes', asked);
  const all = (pattern) => Array.from(notes.matchAll(pattern), ({ groups }) => groups);
  return answer({
    gist: `The meeting was about the ${notes.match(/(?<=\n\n)(new shop|prices)/g).join(' and ')}.`,
    decisions: all(/(agreed:|decided to) (?<decision>.*)/g),
    actions: all(/^(?<owner>\w+) will (?<task>.*?)( by (?<due>.*)|,.*)$/gm),
    questions: all(/still open: (?<question>.*\?)/g),
  });
}
