import { oneLine } from '../base/text.ts';
import type { Answer, InboxRequest } from '../inbox/types.ts';
import type { RunSummary } from '../runs/types.ts';

/** What a button does. */
export type Act =
  | { type: 'answer'; id: string; answer: Answer }
  | { type: 'open'; route?: string }
  | { type: 'link'; url: string }
  | { type: 'automation'; id: string; verb: 'run' | 'pause' | 'resume' };

const OWN_PAGES = new Map([
  ['@helper', '/chat/'],
  ['@scaffold', '/studio/new?draft='],
]);

/** A conversation and a skill's draft are runs with pages of their own. */
export const pageOfRun = ({ id, skill }: RunSummary): string => `${OWN_PAGES.get(skill) ?? '/runs/'}${id}`;

export interface Button {
  label: string;
  act: Act;
}

/** A request as a notification and the tray menu show it. Every string is plain text. */
export interface RequestView {
  heading: string;
  /** The whole request, or its start where `buttons` offers no way to agree. */
  text: string;
  buttons: Button[];
  open: Act;
}

export const COLUMNS = 52;
const OPTION_COLUMNS = 20;
const PREVIEW_LENGTH = 110;

/** How much a notification shows before the system cuts it short. */
const roomOn = (platform: NodeJS.Platform) => ({
  rows: platform === 'linux' ? 6 : 4,
  bytes: platform === 'darwin' ? 256 : Infinity,
});

// What cannot be seen, or reorders what can. Prose keeps its line breaks, and the joiners of emoji and Persian.
const HIDDEN_IN_PROSE = /[[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]--[\n\u200c\u200d]]/gv;
// GNOME shows line breaks as spaces, which would make two commands read as one.
const HIDDEN_IN_CODE = /[[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}]--[ ]]/v;
const WIDE = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}\p{Emoji_Presentation}]/gu;

const columnsOf = (line: string) => line.replace(WIDE, '..').length;
const isPlain = (text: string) => text.search(HIDDEN_IN_PROSE) < 0;

/** One short line that is safe to display, from any text. */
export const caption = (text: string, length: number): string => oneLine(text, length).replace(HIDDEN_IN_PROSE, '�');

function fits(text: string, platform: NodeJS.Platform): boolean {
  const room = roomOn(platform);
  if (text.length > room.rows * (COLUMNS + 1) || Buffer.byteLength(text) > room.bytes) return false;
  return text.split('\n').reduce((rows, line) => rows + Math.ceil(columnsOf(line) / COLUMNS), 0) <= room.rows;
}

function wholeText({ title, body = '', code = '' }: InboxRequest, platform: NodeJS.Platform): string | undefined {
  const prose = `${title}\n${body}`
    .replaceAll('\t', ' ')
    .split(/\r?\n/)
    .filter((line) => line.trim());
  const command = code.replace(/\n$/, '');
  const text = [...prose, ...(command ? [command] : [])].join('\n');
  return fits(text, platform) && isPlain(text) && !HIDDEN_IN_CODE.test(command) ? text : undefined;
}

function buttonsFor(request: InboxRequest, isWhole: boolean, open: Act): Button[] {
  const { id, kind, options = [], labels = { approve: 'Approve', reject: 'Reject' }, fix, always } = request;
  const answers = (label: string, answer: Answer): Button => ({ label, act: { type: 'answer', id, answer } });

  if (kind === 'choice' || kind === 'text') {
    const isShort = (option: string) => columnsOf(option) <= OPTION_COLUMNS && caption(option, Infinity) === option;
    const isQuick = kind === 'choice' && isWhole && [2, 3].includes(options.length) && options.every(isShort);
    if (isQuick) return options.map((text) => answers(text, { decision: 'answered', text }));
    return [{ label: isWhole ? 'Answer' : 'Review', act: open }];
  }
  const buttons = [
    isWhole ? answers(labels.approve, { decision: 'approved' }) : { label: 'Review', act: open },
    // Giving up reviews for good is decided in the window, beside the changes.
    ...(isWhole && always && kind === 'grant' ? [answers(always, { decision: 'approved', always: true })] : []),
    answers(labels.reject, { decision: 'rejected' }),
  ];
  if (!fix) return buttons;
  const act: Act =
    'url' in fix ? { type: 'link', url: fix.url } : { type: 'open', route: `/settings?section=${fix.screen}` };
  return [...buttons, { label: fix.label, act }];
}

/** Nobody is offered a way to agree to what they cannot read in full. */
export function viewRequest(request: InboxRequest, platform: NodeJS.Platform): RequestView {
  const open: Act = { type: 'open', route: `/inbox/${request.id}` };
  const whole = wholeText(request, platform);
  return {
    // Systems cut a heading to one line, so the question itself goes in the text.
    heading: caption(request.runTitle, COLUMNS),
    text: whole ?? `${caption(request.title, PREVIEW_LENGTH)}\nOpen it to read all of it.`,
    buttons: buttonsFor(request, whole !== undefined, open),
    open,
  };
}
