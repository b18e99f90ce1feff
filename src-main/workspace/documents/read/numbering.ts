import { all, type XmlElement, type XmlParent } from './package.ts';

const ROMAN = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});
const chinese = (count: number) => '〇一二三四五六七八九'.charAt(count);

function roman(count: number): string {
  const [letters, worth] = ROMAN.find(([, worth]) => worth <= count) ?? [];
  return worth && count < 4000 ? letters + roman(count - worth) : '';
}

function spell(count: number, format = ''): string {
  if (format.startsWith('upper')) return spell(count, format.replace('upper', 'lower')).toUpperCase();
  if (format === 'lowerRoman') return roman(count);
  if (format === 'lowerLetter' && count > 0)
    return String.fromCharCode(97 + ((count - 1) % 26)).repeat(Math.ceil(count / 26));
  if (/^(chinese|japanese)Counting/.test(format) && count < 100)
    return count < 10 ? chinese(count) : `${chinese(count / 10)}十${chinese(count % 10)}`.replace(/^一|〇$/g, '');
  return String(count).padStart(format === 'decimalZero' ? 2 : 1, '0');
}

const valueOf = (parent: XmlParent | undefined, tag: string) => all(parent, tag)[0]?.attribs['w:val'];
const byId = (parent: XmlParent | undefined, tag: string, id: string) =>
  new Map(all(parent, tag).map((one) => [one.attribs[id], one]));

/**
 * Word saves how paragraphs are numbered, not their numbers, and contracts are cited by those.
 * The function returned gives the label of each paragraph in turn, from its properties.
 */
export function numberer(numbering: XmlParent, styleSheet: XmlParent): (properties: XmlElement) => string {
  const styles = byId(styleSheet, 'w:style', 'w:styleId');
  const schemes = byId(numbering, 'w:abstractNum', 'w:abstractNumId');
  const lists = new Map(
    [...byId(numbering, 'w:num', 'w:numId')].map(([id, list]) => {
      const named = schemes.get(valueOf(list, 'w:abstractNumId'));
      const link = valueOf(named, 'w:numStyleLink');
      const scheme = link ? [...schemes.values()].find((one) => valueOf(one, 'w:styleLink') === link) : named;
      const levels = new Map([...byId(scheme, 'w:lvl', 'w:ilvl'), ...byId(list, 'w:lvl', 'w:ilvl')]);
      return [id, { scheme, levels, restarts: byId(list, 'w:lvlOverride', 'w:ilvl') }];
    }),
  );
  /** Lists that share a scheme count on from each other. */
  const counters = new Map<unknown, number[]>();

  return (properties) => {
    const sources = [properties];
    for (
      let style = styles.get(valueOf(properties, 'w:pStyle'));
      style && !sources.includes(style);
      style = styles.get(valueOf(style, 'w:basedOn'))
    )
      sources.push(style);
    const inherited = (tag: string) => sources.map((source) => valueOf(source, tag)).find(Boolean);
    const list = lists.get(inherited('w:numId'));
    const depth = Number(inherited('w:ilvl') ?? 0);
    const level = list?.levels.get(String(depth));
    if (!list || !level) return '';

    const startOf = (at: number) => Number(valueOf(list.levels.get(String(at)), 'w:start') ?? 0);
    const before = counters.get(list.scheme) ?? [];
    const counts = Array.from({ length: depth }, (_, at) => before[at] ?? startOf(at));
    const restart = valueOf(list.restarts.get(String(depth)), 'w:startOverride');
    list.restarts.delete(String(depth));
    counts.push(restart ? Number(restart) : (before[depth] ?? startOf(depth) - 1) + 1);
    counters.set(list.scheme, counts);

    if (valueOf(level, 'w:numFmt') === 'bullet') return '-';
    const formatOf = (at: number) => (all(level, 'w:isLgl')[0] ? '' : valueOf(list.levels.get(String(at)), 'w:numFmt'));
    return (valueOf(level, 'w:lvlText') ?? '').replace(/%(\d)/g, (_, place) =>
      spell(counts[place - 1] ?? 1, formatOf(place - 1)),
    );
  };
}
