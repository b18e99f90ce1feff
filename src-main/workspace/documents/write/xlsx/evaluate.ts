/** The values of a range, or of one cell. An empty cell is null. */
export type Operand = (number | string | null)[];

/** The formula is more than the arithmetic and plain sums that are worked out here. */
class Unknown extends Error {}

function unknown(): never {
  throw new Unknown();
}

const numbers = (operands: Operand[]) => operands.flat().filter((value) => typeof value === 'number');
const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
const single = (operand: Operand = []) =>
  operand.length === 1 && typeof operand[0] !== 'string' ? (operand[0] ?? 0) : unknown();
/** Spreadsheets keep 15 digits. */
const tidy = (value: number) => Number(value.toPrecision(15));

const SUBTOTALS: Record<number, string> = { 1: 'AVERAGE', 2: 'COUNT', 3: 'COUNTA', 4: 'MAX', 5: 'MIN', 9: 'SUM' };

/** Only a plain word as the condition: no comparison and no wildcard. */
function matching([range = [], condition = []]: Operand[]): boolean[] {
  const [word] = condition;
  if (typeof word !== 'string' || !/^\p{L}[^*?~]*$/u.test(word)) unknown();
  return range.map((value) => typeof value === 'string' && value.toLowerCase() === word.toLowerCase());
}

/** The rows that meet every condition. The operands are ranges and conditions in turn. */
function matchingAll([range = [], condition = [], ...rest]: Operand[]): boolean[] {
  const first = matching([range, condition]);
  const others = rest.length > 0 ? matchingAll(rest) : first;
  return others.length === first.length ? first.map((fits, index) => fits && others[index] === true) : unknown();
}

const sumWhere = (values: Operand, matches: boolean[]) =>
  values.length === matches.length ? sum(numbers([values.filter((_, index) => matches[index])])) : unknown();

const FUNCTIONS: Record<string, (operands: Operand[]) => number> = {
  SUM: (operands) => sum(numbers(operands)),
  AVERAGE: (operands) => sum(numbers(operands)) / numbers(operands).length,
  COUNT: (operands) => numbers(operands).length,
  COUNTA: (operands) => operands.flat().filter((value) => value !== null).length,
  MAX: (operands) => numbers(operands).reduce((most, value) => Math.max(most, value), -Infinity),
  MIN: (operands) => numbers(operands).reduce((least, value) => Math.min(least, value), Infinity),
  ROUND: ([value, digits]) => {
    const scale = 10 ** Math.trunc(single(digits));
    return (Math.sign(single(value)) * Math.round(tidy(Math.abs(single(value)) * scale))) / scale;
  },
  SUBTOTAL: ([code, ...rest]) => (FUNCTIONS[SUBTOTALS[single(code) % 100] ?? ''] ?? unknown)(rest),
  COUNTIF: (operands) => matching(operands).filter(Boolean).length,
  COUNTIFS: (operands) => matchingAll(operands).filter(Boolean).length,
  SUMIF: (operands) => sumWhere(operands[2] ?? [], matching(operands)),
  SUMIFS: ([values = [], ...conditions]) => sumWhere(values, matchingAll(conditions)),
};

const OPERATORS: Record<string, (left: number, right: number) => number>[] = [
  { '+': (left, right) => left + right, '-': (left, right) => left - right },
  { '*': (left, right) => left * right, '/': (left, right) => left / right },
  { '^': (left, right) => left ** right },
];

/** Works out a formula in which `§0`, `§1` and so on stand for the operands. Undefined if it cannot. */
export function evaluate(source: string, operands: Operand[]): number | undefined {
  const tokens = source.match(/§\d+|\d*\.?\d+(?:e[+-]?\d+)?|"(?:[^"]|"")*"|[A-Z]+\(|\S/gi) ?? [];
  let at = 0;
  const take = (token: string) => tokens[at] === token && ++at > 0;

  function term(): Operand {
    const token = tokens[at++] ?? unknown();
    if (token === '-') return [-single(term())];
    if (token === '+') return term();
    if (token.startsWith('§')) return operands[Number(token.slice(1))] ?? unknown();
    if (token.startsWith('"')) return [token.slice(1, -1).replaceAll('""', '"')];
    if (!token.endsWith('(')) return /\d/.test(token) ? [Number(token) / (take('%') ? 100 : 1)] : unknown();
    const inner = [expression()];
    while (take(',')) inner.push(expression());
    if (!take(')')) unknown();
    if (token === '(') return inner.flat();
    const value = (FUNCTIONS[token.slice(0, -1).toUpperCase()] ?? unknown)(inner);
    return Number.isFinite(value) ? [value] : unknown();
  }

  function expression(level = 0): Operand {
    const operators = OPERATORS[level];
    if (!operators) return term();
    let left = expression(level + 1);
    for (let apply; (apply = operators[tokens[at] ?? '']);) {
      at++;
      left = [apply(single(left), single(expression(level + 1)))];
    }
    return left;
  }

  try {
    const value = single(expression());
    return at === tokens.length && Number.isFinite(value) ? tidy(value) : undefined;
  } catch (error) {
    if (error instanceof Unknown) return undefined;
    throw error;
  }
}
