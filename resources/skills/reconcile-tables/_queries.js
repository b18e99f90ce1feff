// A pair is the places of two columns, one in each table. In SQL the tables are a and b, and their columns c0, c1…

const SIDES = ['a', 'b'];
const SPACES = 'char(32, 9, 160, 12288)';

export const quoted = (name) => `"${name.replaceAll('"', '""')}"`;
const text = (words) => `'${words.replaceAll("'", "''")}'`;

/** Case and outer spaces do not count. 1001 is not "1001.0", nor midnight another day than its date. */
function comparable(value, dropsZeros) {
  const written = `lower(trim(coalesce(${value}, ''), ${SPACES}))`;
  const whole = `CAST(${value} AS INTEGER)`;
  const plain = dropsZeros
    ? `iif(${written} GLOB '0*[1-9]*' AND ${written} NOT GLOB '*[^0-9]*', ltrim(${written}, '0'), ${written})`
    : written;
  return `CASE WHEN typeof(${value}) = 'real' AND ${value} = ${whole} THEN CAST(${whole} AS TEXT) ELSE ${plain} END`;
}

/** The SQL for each list of the result. Every row of both tables is in exactly one of them. */
export function queriesFor({ tables, keys, values, tolerance }, words) {
  const column = (side, pair) => tables[side].columns[pair[side]];
  // Where one file holds the codes as numbers, it has lost their leading zeros.
  const form = (side, pair, prefix = '') =>
    comparable(`${prefix}c${pair[side]}`, column(1 - side, pair).type === 'number');
  const keyed = (side) => `${SIDES[side]} AS MATERIALIZED (
    SELECT *, count(*) OVER (PARTITION BY k) AS n FROM (
      SELECT *, nullif(${keys.map((pair) => form(side, pair)).join(' || char(31) || ')}, ${text('\x1f'.repeat(keys.length - 1))}) AS k
      FROM (SELECT row_number() OVER () AS r, ${tables[side].select} FROM t${side + 1})))`;
  const start = `WITH ${keyed(0)}, ${keyed(1)}, repeated AS MATERIALIZED (
    SELECT k FROM a WHERE n > 1 AND k IS NOT NULL UNION SELECT k FROM b WHERE n > 1 AND k IS NOT NULL)`;

  const both = (pair) => [`a.c${pair[0]}`, `b.c${pair[1]}`];
  const areNumbers = (pair) =>
    both(pair)
      .map((value) => `typeof(${value}) IN ('real', 'integer')`)
      .join(' AND ');
  const gap = (pair) => `round(${both(pair).reverse().join(' - ')}, 6)`;
  const differs = (pair) =>
    `iif(${areNumbers(pair)}, abs(${gap(pair)}) > ${Math.abs(tolerance)}, ${form(0, pair, 'a.')} != ${form(1, pair, 'b.')})`;
  const anyDiffers = `(${values.map(differs).join(' OR ') || 0})`;
  const paired = 'FROM a JOIN b ON a.k = b.k WHERE a.n = 1 AND b.n = 1';
  const alone = (side) =>
    `FROM ${SIDES[side]} WHERE n = 1 AND k IS NOT NULL AND k NOT IN (SELECT k FROM ${SIDES[1 - side]} WHERE k IS NOT NULL)`;
  const among = (side, condition) => `FROM ${SIDES[side]} WHERE ${condition}`;

  const named = (value, name) => `${value} AS ${quoted(name)}`;
  const all = (side) => tables[side].columns.map(({ name }, index) => named(`c${index}`, name));
  const own = (pair) => named(`a.c${pair[0]}`, column(0, pair).name);
  const sideBySide = (pair) => [
    ...both(pair).map((value, side) => named(value, `${column(side, pair).name} (${tables[side].label})`)),
    ...(column(0, pair).type === 'number' && column(1, pair).type === 'number'
      ? [named(`iif(${areNumbers(pair)}, ${gap(pair)}, NULL)`, words.difference(column(0, pair).name))]
      : []),
  ];
  const whatDiffers = `concat_ws(', ', ${[...values.map((pair) => `iif(${differs(pair)}, ${text(column(0, pair).name)}, NULL)`), 'NULL']})`;
  const stacked = (condition, order) => {
    const pairs = [...keys, ...values];
    const rows = (side) =>
      `SELECT k, r, ${side} AS side, ${pairs.map((pair, index) => `c${pair[side]} AS v${index}`)} ${among(side, condition)}`;
    const file = `iif(side, ${text(tables[1].label)}, ${text(tables[0].label)})`;
    const columns = [
      named(file, words.table),
      named('r', words.entry),
      ...pairs.map((pair, index) => named(`v${index}`, column(0, pair).name)),
    ];
    return `SELECT ${columns} FROM (${rows(0)} UNION ALL ${rows(1)}) AS s ORDER BY ${order}`;
  };

  const lists = {
    differing: `SELECT ${[...keys.map(own), named(whatDiffers, words.differsIn), ...values.flatMap(sideBySide)]} ${paired} AND ${anyDiffers} ORDER BY a.r`,
    onlyFirst: `SELECT ${all(0)} ${alone(0)} ORDER BY a.r`,
    onlySecond: `SELECT ${all(1)} ${alone(1)} ORDER BY b.r`,
    duplicates: stacked('k IN repeated', 's.k, s.side, s.r'),
    keyless: stacked('k IS NULL', 's.side, s.r'),
    matched: `SELECT ${[...keys, ...values].map(own)} ${paired} AND NOT ${anyDiffers} ORDER BY a.r`,
  };

  const amount = values.find((pair) => SIDES.every((_, side) => column(side, pair).type === 'number'));
  const sum = (side) => {
    const value = amount && `${SIDES[side]}.c${amount[side]}`;
    return amount ? `total(iif(typeof(${value}) = 'text', NULL, ${value}))` : 'NULL';
  };
  const tallies = [
    ...SIDES.map(
      (_, side) =>
        `SELECT iif(${anyDiffers}, 'differing', 'matched'), ${side}, count(*), ${sum(side)} ${paired} GROUP BY 1`,
    ),
    ...SIDES.flatMap((_, side) =>
      [
        [side ? 'onlySecond' : 'onlyFirst', alone(side)],
        ['duplicates', among(side, 'k IN repeated')],
        ['keyless', among(side, 'k IS NULL')],
        ['all', among(side, '1')],
        ['shared', among(side, `k IN (SELECT k FROM ${SIDES[1 - side]})`)],
      ].map(([name, rows]) => `SELECT '${name}', ${side}, count(*), ${sum(side)} ${rows}`),
    ),
  ];
  return {
    amount,
    tally: `${start} ${tallies.join(' UNION ALL ')}`,
    lists: Object.fromEntries(Object.entries(lists).map(([name, sql]) => [name, `${start} ${sql}`])),
  };
}
