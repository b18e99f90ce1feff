const DAY_MS = 86_400_000;
/** A card payment is booked a few days after its receipt. */
const BOOKING_DAYS = 5;

const plain = (text) => (text ?? '').toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
const daysApart = (a, b) => Math.abs(Date.parse(a.date) - Date.parse(b.date)) / DAY_MS;

/** Banks shorten names and add to them, so one shared word is enough. */
function soundAlike(a, b) {
  const holdsWordOf = (one, other) =>
    (other.seller.toLowerCase().match(/\p{Script=Han}{2}|(?:(?!\p{Script=Han})\p{L}){4,}/gu) ?? []).some((word) =>
      plain(one.seller).includes(word),
    );
  return plain(a.seller) === plain(b.seller) || holdsWordOf(a, b) || holdsWordOf(b, a);
}

function likeness(first, later) {
  if (first.currency && later.currency && first.currency !== later.currency) return undefined;
  if (!first.line && later.line) {
    if (!(daysApart(first, later) <= BOOKING_DAYS)) return undefined;
    return soundAlike(first, later) ? 'repeats' : 'resembles';
  }
  if (first.line) return first.date === later.date && first.seller === later.seller ? 'repeats' : undefined;
  if (first.number && later.number && plain(first.number) !== plain(later.number)) return undefined;
  return soundAlike(first, later) && ((first.number && later.number) || daysApart(first, later) === 0)
    ? 'repeats'
    : undefined;
}

/**
 * Sets `repeats` on an entry that is very likely an earlier one again, and `resembles` on one that only may be.
 * A payment shows once in each file, so two equal lines of one export are two payments.
 */
export function markDuplicates(entries) {
  const receiptsFirst = entries.toSorted((a, b) => Boolean(a.line) - Boolean(b.line));
  for (const [total, group] of Map.groupBy(receiptsFirst, ({ total }) => total)) {
    if (total === null) continue;
    const seenIn = new Map();
    for (const entry of group) {
      const open = [...seenIn].filter(([, files]) => !files.has(entry.file)).map(([first]) => first);
      const [repeats, resembles] = ['repeats', 'resembles'].map((kind) =>
        open.find((first) => likeness(first, entry) === kind),
      );
      Object.assign(entry, repeats ? { repeats } : { resembles });
      if (repeats) seenIn.get(repeats).add(entry.file);
      else seenIn.set(entry, new Set([entry.file]));
    }
  }
}
