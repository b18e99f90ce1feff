import type { Flow, FlowNode, Graph, NodeOf, ValueType } from '../format.ts';
import { allNodes, lastOf, layoutOf, reachableFrom } from '../graph.ts';
import { partsOf, referencesIn } from '../templates.ts';
import { producedBy, promptedCode, type Sight, type Variable } from '../variables.ts';
import { either, type Findings, named } from './findings.ts';
import { follow, givenBy, hopefulSights } from './scope.ts';

const LOOP_NAMES = ['item', 'index', 'len', 'total'];
const KINDS: Record<ValueType, string> = {
  ...{ string: 'text', int: 'a whole number', float: 'a number', list: 'a list', dict: 'a record' },
  ...{ file: 'a file', folder: 'a folder' },
};
const kindOf = (type: ValueType) => KINDS[type] ?? type;

/** A file is its path, and a folder is the list of its files. */
const heldAs = (type?: ValueType) => (type === 'file' ? 'string' : type === 'folder' ? 'list' : type);

/** Checks that each variable a node uses is there for it, and of the right type. */
export class Uses {
  readonly #flow: Flow;
  readonly #sights: Map<FlowNode, Sight>;
  readonly #findings: Findings;
  #hopeful: Map<string, Sight> | undefined;
  #producers: Map<string, FlowNode> | undefined;
  /** Nodes that are loose or in a circle. That is reported already, and is why they see so little. */
  readonly #adrift = new Set<FlowNode>();

  constructor(flow: Flow, sights: Map<FlowNode, Sight>, findings: Findings) {
    this.#flow = flow;
    this.#sights = sights;
    this.#findings = findings;
  }

  checkGraph(graph: Graph, loop: FlowNode | null): void {
    const placed = new Set(layoutOf(graph).order);
    const starts = graph.nodes.flatMap(({ id, type }) => (loop || type === 'start' ? [id] : []));
    const reached = reachableFrom(graph, starts);
    const prompted = loop && promptedCode(graph);
    for (const node of graph.nodes) {
      if (!placed.has(node) || !reached.has(node.id) || (loop && this.#adrift.has(loop))) this.#adrift.add(node);
      if (node.type === 'aggregate') this.#aggregate(node, graph);
      else if (node.type === 'code') this.#code(node, Boolean(prompted && !prompted.has(node)));
      else this.#other(node);
    }
  }

  #other(node: FlowNode): void {
    switch (node.type) {
      case 'llm':
        for (const name of node.config.files ?? []) this.#use(node, name);
        return this.#templates(node, node.config.prompt);
      case 'if':
        for (const { variable, operator, value, value_type } of node.config.conditions) {
          const other = value_type === 'variable' && !operator.endsWith('为空') ? [String(value ?? '')] : [];
          for (const reference of [...(variable ? [variable] : []), ...other]) {
            const type = this.#use(node, reference)?.type;
            if (/^[<>]/.test(operator) && type && ['list', 'dict', 'folder'].includes(type))
              this.#findings.error(
                'TYPE_MISMATCH',
                node,
                `${named(node)} needs a number to compare, but “${reference}” is ${kindOf(type)}. Choose another value.`,
              );
          }
        }
        return;
      case 'for':
        this.#list(node, node.config.list_source, 'FOR_INPUT_NOT_LIST');
        return this.#collect(node);
      case 'table':
        this.#list(node, node.config.rows, 'TYPE_MISMATCH');
        return this.#templates(node, node.config.path);
      case 'ask':
        return this.#templates(node, node.config.question, ...(node.config.options ?? []));
      case 'skill':
        return this.#templates(node, node.config.input, ...Object.values(node.config.args ?? {}));
      case 'read':
        return this.#templates(node, node.config.path, node.config.sheet);
      case 'end':
        return this.#templates(node, node.config.summary);
      default:
    }
  }

  #whyUnseen(name: string): string {
    this.#producers ??= new Map(
      allNodes(this.#flow).flatMap((node) => producedBy(node).map((each) => [each.name, node])),
    );
    const producer = this.#producers.get(name);
    if (producer)
      return `${named(producer)} gives only on another path, later, or inside a loop. Move one of the steps`;
    return LOOP_NAMES.includes(name)
      ? 'exists only inside a loop. Choose another value'
      : 'no step gives. Check its spelling';
  }

  /** What the reference leads to, if it is there for the node. */
  #use(node: FlowNode, reference: string, sight = this.#sights.get(node)): Variable | undefined {
    const [name, ...keys] = partsOf(reference);
    const report = (message: string) =>
      void this.#findings.error('UNDEFINED_VARIABLE', node, `${named(node)} ${message}`);
    if (!name) return report('has a blank where a value belongs. Choose one.');
    let variable = sight?.get(name);
    if (!variable) {
      const cause = this.#whyUnseen(name);
      if (this.#adrift.has(node) && this.#producers?.has(name)) return undefined;
      variable = (this.#hopeful ??= hopefulSights(this.#flow)).get(node.id)?.get(name);
      if (!variable) return report(`uses “${name}”, which ${cause}.`);
      const message = `${named(node)} uses “${name}”, which may have no value, depending on whether an earlier step fails. Use it only where it is sure to have one.`;
      this.#findings.warn('VARIABLE_MAY_BE_UNSET', node, message);
    }
    const fields = variable.type === 'dict' ? (variable.fields ?? []).map((field) => `${name}.${field.name}`) : [];
    const advice = fields.length > 0 ? `Choose ${either(fields)}.` : `Use “${name}” itself.`;
    return follow(variable, keys) ?? report(`uses “${reference}”, but “${name}” has no such part. ${advice}`);
  }

  #templates(node: FlowNode, ...templates: (string | undefined)[]): void {
    for (const template of templates) {
      for (const reference of referencesIn(template ?? '')) this.#use(node, reference);
      const odd = template?.match(/\{\{[^{}]*\}\}|\{%[^{}]*%\}/g)?.find((slot) => referencesIn(slot).length === 0);
      if (odd)
        this.#findings.warn(
          'TEMPLATE_NOT_FILLED',
          node,
          `In ${named(node)}, ${odd} stays as it is written. To fill in a value, put only its name between {{ and }}.`,
        );
    }
  }

  #list(node: FlowNode, reference: string, code: string): void {
    const type = this.#use(node, reference)?.type;
    if (type && heldAs(type) !== 'list')
      this.#findings.error(
        code,
        node,
        `${named(node)} needs a list, but “${reference}” is ${kindOf(type)}. Choose a list.`,
      );
  }

  #collect(loop: NodeOf<'for'>): void {
    const { body, collect } = loop.config;
    const last = lastOf(body);
    if (!collect?.length) {
      const [first] = last ? givenBy(last, body) : [];
      if (first && !first.type)
        this.#findings.warn(
          'UNDECLARED_OUTPUT',
          loop,
          `${named(loop)} collects its items, since its last step declares no output. To collect ${named(first)}, declare that.`,
        );
      return;
    }
    const own = body.nodes.flatMap((node) => [...(this.#sights.get(node)?.values() ?? []), ...givenBy(node, body)]);
    const all = [...LOOP_NAMES.map((name) => ({ name })), ...(this.#sights.get(loop)?.values() ?? []), ...own];
    const sight: Sight = new Map(all.map((variable) => [variable.name, variable]));
    for (const reference of [collect].flat()) this.#use(loop, reference, sight);
  }

  /** `unaided`: no person and no model will give the inputs that have no source. */
  #code(node: NodeOf<'code'>, unaided: boolean): void {
    for (const input of node.config.inputs) {
      const given = input.source && this.#use(node, input.source)?.type;
      if (given && heldAs(given) !== heldAs(input.type) && !(given === 'int' && input.type === 'float')) {
        const message = `${named(node)} takes ${named(input)} as ${kindOf(input.type)}, but “${input.source}” is ${kindOf(given)}. Change one of the types.`;
        this.#findings.error('TYPE_MISMATCH', node, message);
      }
      if (unaided && !input.source && input.required !== false && !this.#sights.get(node)?.has(input.name))
        this.#findings.warn(
          'INPUT_WITHOUT_SOURCE',
          node,
          `Nothing gives ${named(node)} its input ${named(input)}. Choose where it comes from.`,
        );
    }
  }

  #aggregate(node: NodeOf<'aggregate'>, graph: Graph): void {
    const { byId, incoming } = layoutOf(graph);
    const { inputs = [], output_type } = node.config;
    const direct = (incoming.get(node.id) ?? []).flatMap(({ source }) => givenBy(byId.get(source) as FlowNode, graph));
    for (const name of inputs) {
      const variable = direct.find((each) => each.name === name);
      const report = (code: string, message: string) => this.#findings.error(code, node, `${named(node)} ${message}`);
      if (!name) report('AGGREGATE_INPUT_REQUIRED', 'has a blank input. Choose a value, or remove it.');
      else if (!variable)
        report(
          'AGGREGATE_INPUT_NOT_DIRECT',
          `takes “${name}”, which no step connected straight to it gives. Connect the one that does.`,
        );
      else if (variable.type && heldAs(variable.type) !== heldAs(output_type))
        report(
          'TYPE_MISMATCH',
          `makes ${kindOf(output_type)}, but “${name}” is ${kindOf(variable.type)}. Change one of the types.`,
        );
    }
  }
}
