import type { Field, Flow, FlowNode, Graph, NodeOf } from '../../../flow/format.ts';
import { codeAfter, layoutOf } from '../../../flow/graph.ts';
import { inputsOf } from '../../../flow/variables.ts';

// `agent_interface.json`: the ways into a flow and out of it, for tools that read this format.

export const ENTRY = 'node scripts/main.mjs';

const graphsOf = (flow: Flow): Graph[] => [
  flow,
  ...flow.nodes.flatMap((node) => (node.type === 'for' ? node.config.body : [])),
];

function stepOf({ id, name }: FlowNode, fields: Field[]) {
  return {
    step_id: id,
    node_name: name,
    input_schema: fields.map(({ name, description = '', type, required = true }) => ({
      name,
      description,
      type,
      required,
    })),
    command_template: `${ENTRY} --task-id <task-id> --step-id ${id} --step-param <json>`,
  };
}

const codeStep = (node: NodeOf<'code'>) =>
  stepOf(
    node,
    node.config.inputs.filter(({ source }) => !source),
  );

/** The ids that the format's own editor lets an author choose. */
const chosen = ({ config }: FlowNode) =>
  (config as { agent_interface?: { entry_id?: string; exit_id?: string } }).agent_interface ?? {};

function ownFields(flow: Flow, node: FlowNode): Field[] {
  if (node.type === 'start') return inputsOf(flow);
  return node.type === 'llm' ? (node.config.outputs ?? []) : [];
}

export function interfaceOf(flow: Flow): object {
  const graphs = graphsOf(flow);
  const entries = graphs
    .flatMap(({ nodes }) => nodes)
    .filter((node) => node.type === 'code' || ownFields(flow, node).length > 0)
    .map((node) => ({
      entry_id: chosen(node).entry_id ?? node.id,
      node_id: node.id,
      direction: 'agent_to_code',
      ...(node.type === 'code' ? codeStep(node) : stepOf(node, ownFields(flow, node))),
    }));
  const exits = graphs.flatMap((graph) =>
    graph.nodes
      .filter((node) => node.type === 'llm')
      .map((node) => ({
        exit_id: chosen(node).exit_id ?? node.id,
        step_id: node.id,
        node_id: node.id,
        node_name: node.name,
        direction: 'prompt_to_agent',
        prompt_template: node.config.prompt,
        next_code_entries: node.config.outputs?.length
          ? [stepOf(node, node.config.outputs)]
          : codeAfter(graph, node.id).map(codeStep),
      })),
  );
  const routes = graphs.flatMap((graph) =>
    graph.edges.map(({ source, target, source_handle: handle }) => {
      const nameOf = (id: string) => layoutOf(graph).byId.get(id)?.name;
      return { source, source_name: nameOf(source), target, target_name: nameOf(target), handle };
    }),
  );
  return {
    version: '1.0',
    main_thread: 'scripts/main.mjs',
    workflow_id: flow.id ?? null,
    entries,
    code_entries: entries,
    exits,
    prompt_exits: exits,
    routes,
    agent_envelope: {
      agent_command: `${ENTRY} --task-id <task-id> --step-id <step-id> --step-param <json>`,
      'task-id': 'Any new name for a new task, and the same one in each of its calls',
      'step-id': 'The step that the last prompt named',
      'step-param': "That step's values",
      'step-param-format': 'A JSON object, or with --step-param-b64 the same in URL-safe Base64',
    },
  };
}
