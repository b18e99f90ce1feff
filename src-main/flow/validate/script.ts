import { parse } from '@babel/parser';
import type { Outline } from './outline.ts';

/** A node of the syntax tree, as far as it is looked at here. */
interface Syntax {
  type: string;
  name?: string;
  value?: unknown;
  computed?: boolean;
  declare?: boolean;
  loc?: { start: { line: number } };
  id?: Syntax;
  key?: Syntax;
  init?: Syntax;
  body?: Syntax;
  argument?: Syntax;
  declaration?: Syntax;
  declarations?: Syntax[];
  params?: Syntax[];
  properties?: Syntax[];
}

const isFunction = ({ type }: Syntax): boolean => /Function|Method/.test(type);

/** The node and all within it, apart from what lies within those that `enters` refuses. */
function within(top: Syntax, enters: (node: Syntax) => boolean = () => true): Syntax[] {
  const found = [top];
  for (const node of found) {
    const children = enters(node) ? (Object.values(node).flat() as (Syntax | null)[]) : [];
    for (const child of children) if (typeof child?.type === 'string') found.push(child);
  }
  return found;
}

const keyOf = ({ key, computed }: Syntax): string[] => (key && !computed ? [String(key.name ?? key.value)] : []);

function describeMain({ params, body }: Syntax): Outline['main'] {
  if (!params || !body) return { params: [], returns: [], returnsMore: true };
  const returned =
    body.type === 'BlockStatement'
      ? within(body, (node) => !isFunction(node)).flatMap((node) =>
          node.type === 'ReturnStatement' ? [node.argument] : [],
        )
      : [body];
  const properties = returned.flatMap((value) => value?.properties ?? [{ type: 'Unknown' }]);
  return {
    params: params.map(({ name = '', type }) => ({ name, optional: type === 'AssignmentPattern' })),
    returns: [...new Set(properties.flatMap(keyOf))],
    returnsMore: properties.some((property) => keyOf(property).length === 0),
  };
}

export function outlineScript(code: string, isTypeScript: boolean): Outline {
  let statements: Syntax[];
  try {
    const plugins = isTypeScript ? (['typescript'] as const) : [];
    statements = parse(code, { sourceType: 'module', plugins: [...plugins], attachComment: false }).program
      .body as unknown as Syntax[];
  } catch (error) {
    const { message, loc } = error as Error & { loc?: { line: number } };
    return { fault: { line: loc?.line ?? 1, cause: message.replace(/\.? \(\d+:\d+\)$/, '') } };
  }
  // Types are only stripped, and these would have to become code.
  const unstrippable = (isTypeScript ? statements : [])
    .flatMap((statement) => within(statement))
    .find(({ type, declare }) => !declare && /^TS(EnumDeclaration|ParameterProperty)$/.test(type));
  if (unstrippable) {
    const cause = 'enums and parameter properties cannot be used here';
    return { fault: { line: unstrippable.loc?.start.line ?? 1, cause } };
  }
  const main = statements
    .map((statement) => statement.declaration ?? statement)
    .flatMap((statement) => statement.declarations ?? [statement])
    .findLast(({ id, type }) => id?.name === 'main' && /^(FunctionDeclaration|VariableDeclarator)$/.test(type));
  return { main: main && describeMain(main.init ?? main) };
}
