import { parser } from '@lezer/python';
import type { Outline } from './outline.ts';

type Syntax = ReturnType<typeof parser.parse>['topNode'];

/** Good Python that the parser refuses, each with a stand-in that it takes. */
const STAND_INS: [RegExp, string][] = [
  [/\f/g, ''],
  [/\byield(?=[ \t]*[\n#;)])/g, 'None'],
  [/(?<![\w.])(\d[\d_]{0,30})\.(?![\w."']|$)|(?<![\w.])(\d[\d_]{0,30})\.(?=e[+-]?\d)/g, '$1$2'],
  [/\b(for [\w ,(]{0,200})\*(?=\w)/g, '$1'],
  [/(?<=\w)\(\)(?<=^[ \t]*case .{0,200})/gm, ''],
  [/\bas (\([\w, ]+\)|\w+\.[\w.]+)(?=[,:])/g, 'as _'],
  [/\bas(?= [^:]{0,1000}\):)(?<=\bwith \([^:]{0,1000})/g, ','],
  [/\bwith (?=\((?:(?!\bas\b)[^:]){0,500}\) as )/g, 'with _'],
];

function childrenOf(node: Syntax): Syntax[] {
  const children: Syntax[] = [];
  for (let child = node.firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

function isUnclosed(literal: string): boolean {
  const [opening = '', quote = ''] = /^\w*('''|"""|'|")/.exec(literal) ?? [];
  return literal.length < opening.length + quote.length || !literal.endsWith(quote);
}

/** The parser takes a line at any depth that is not deeper than its block. */
function misaligned(block: Syntax, code: string): Syntax | undefined {
  const indents = childrenOf(block).flatMap((statement) => {
    const indent = code.slice(code.lastIndexOf('\n', statement.from - 1) + 1, statement.from);
    return /Statement$|Definition$|^StatementGroup$/.test(statement.name) && !indent.trim()
      ? [{ statement, indent }]
      : [];
  });
  const wanted = block.name === 'Script' ? '' : indents[0]?.indent;
  return indents.find(({ indent }) => indent.replace('\f', '') !== wanted)?.statement;
}

function faultIn(script: Syntax, code: string): Outline['fault'] {
  const faults: { at: number; cause?: string }[] = [];
  script.cursor().iterate(({ name, type, from, to, node }) => {
    if (type.isError) faults.push({ at: from });
    else if (name === 'PrintStatement') faults.push({ at: from, cause: 'print needs brackets' });
    else if ((name === 'String' || name === 'FormatString') && isUnclosed(code.slice(from, to)))
      faults.push({ at: from, cause: 'a quote is not closed' });
    if (/^(Variable|Property)Name$/.test(name) && !/^\p{ID_Continue}*$/u.test(code.slice(from, to)))
      faults.push({ at: from, cause: 'quotes, commas and brackets must be the plain English ones' });
    const stray = (name === 'Script' || name === 'Body') && misaligned(node, code);
    if (stray) faults.push({ at: stray.from, cause: 'it does not line up with the lines above' });
  });
  const [first] = faults.sort((a, b) => a.at - b.at || Number(!a.cause) - Number(!b.cause));
  const last = code.trimEnd().length;
  return first && { line: code.slice(0, Math.min(first.at, last)).split('\n').length, cause: first.cause };
}

function describeMain(main: Syntax, code: string): Outline['main'] {
  const textOf = ({ from, to }: Syntax) => code.slice(from, to);
  const parts = childrenOf(main.getChild('ParamList') as Syntax).filter(({ name }) => name !== 'Comment');
  const params = parts.flatMap((part, index) => {
    const before = parts[index - 1]?.name ?? '';
    const after = parts[index + 1]?.name === 'TypeDef' ? parts[index + 2] : parts[index + 1];
    const isParam = part.name === 'VariableName' && (before === '(' || before === ',');
    return isParam ? [{ name: textOf(part), optional: after?.name === 'AssignOp' }] : [];
  });

  const returns = new Set<string>();
  let returnsMore = false;
  (main.getChild('Body') as Syntax).cursor().iterate(({ name, node }) => {
    if (name !== 'ReturnStatement') return name !== 'FunctionDefinition' && name !== 'ClassDefinition';
    const record = node.getChild('DictionaryExpression');
    const items = record ? childrenOf(record).filter((item) => item.name !== 'Comment') : [];
    const keys = items.filter((item, index) => /^[{,]$/.test(items[index - 1]?.name ?? '') && item.name !== '}');
    const literals = keys.flatMap(
      (key) => (key.name === 'String' && /^["']([^"'\\]*)["']$/.exec(textOf(key))?.[1]) || [],
    );
    for (const key of literals) returns.add(key);
    returnsMore ||= !record || literals.length < keys.length;
    return false;
  });
  return { params, open: parts.some(({ name }) => name === '**'), returns: [...returns], returnsMore };
}

export function outlinePython(written: string): Outline {
  const code = STAND_INS.reduce((text, [form, standIn]) => text.replace(form, standIn), `${written}\n`);
  const script = parser.parse(code).topNode;
  const fault = faultIn(script, code);
  if (fault) return { fault };
  const main = childrenOf(script)
    .map((statement) => statement.getChild('FunctionDefinition') ?? statement)
    .findLast((each) => {
      const name = each.name === 'FunctionDefinition' && each.getChild('VariableName');
      return name && code.slice(name.from, name.to) === 'main';
    });
  return { main: main && describeMain(main, code) };
}
