// Cutting a file's text into passages that are short enough for the model, each with its place in the file.

const LONGEST = 500;
/** A paragraph shorter than this is joined to the next. */
const SHORTEST = 120;
const PDF_PAGE = /^\[PDF page (\d+)/;
const READER_NOTE = /^\[(PDF page \d|A picture)[^\]]*\]$/;
const HEADING = /^#{1,6} +(.+)/;
const TABLE_RULE = /^[\s|:-]+$/;
const SHEET_ROW = /^\| *(\d+) *\|/;
/** Up to the last end of a sentence within reach, or else the last space. */
const PIECE = new RegExp(
  `.{1,${LONGEST}}$|.{1,${LONGEST}}(?:[.!?] |[。！？])|.{1,${LONGEST}}\\s|.{1,${LONGEST}}`,
  'gsu',
);

export interface Place {
  page?: number;
  slide?: number;
  sheet?: string;
  row?: number;
  heading?: string;
  line?: number;
}

export interface Passage extends Place {
  text: string;
}

export interface Layout {
  /** The text's lines are the file's own. */
  hasLines: boolean;
  /** It is Markdown, or was made into Markdown. In code, `#` starts a comment. */
  hasHeadings: boolean;
}

function placeUnder(heading: string, { hasLines }: Layout): Place {
  const [, sheet, slide, title] = (!hasLines && /^(?:Sheet: (.+)|Slide (\d+)[^:]*(?:: (.+))?)$/.exec(heading)) || [];
  if (sheet) return { sheet };
  return slide ? { slide: Number(slide), heading: title } : { heading };
}

export function passagesIn(text: string, layout: Layout): Passage[] {
  const passages: Passage[] = [];
  let section: Place = {};
  let open: Passage | undefined;
  for (const [index, whole] of text.split(/\r\n?|\n/).entries()) {
    let line = whole.trim();
    if (!layout.hasLines && READER_NOTE.test(line)) {
      section = { page: Number(PDF_PAGE.exec(line)?.[1]) || undefined };
      open = undefined;
      continue;
    }
    const heading = layout.hasHeadings && !section.page && HEADING.exec(line)?.[1]?.slice(0, LONGEST);
    if (heading) {
      section = placeUnder(heading, layout);
      open = undefined;
      line = section.heading ?? '';
    }
    if (!line && (open?.text.length ?? 0) >= SHORTEST) open = undefined;
    if (TABLE_RULE.test(line)) continue;
    const row = section.sheet ? Number(SHEET_ROW.exec(line)?.[1]) : undefined;
    // A sheet's other lines are its column letters and the reader's notes.
    if (Number.isNaN(row)) continue;
    for (const piece of (row ? line.replace(SHEET_ROW, '') : line).match(PIECE) ?? []) {
      if (open && open.text.length + piece.length < LONGEST) open.text += `\n${piece.trim()}`;
      else
        passages.push((open = { ...section, row, line: layout.hasLines ? index + 1 : undefined, text: piece.trim() }));
    }
  }
  return passages.filter(({ text }) => /[\p{L}\p{N}]/u.test(text));
}
