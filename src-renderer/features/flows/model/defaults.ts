import type { Condition, Configs, FlowNode, Graph, Language, NodeType } from '../../../../src-main/api/types.ts';
import { t } from '../../../i18n.ts';
import { addStep, loopAt, type Spot } from './edits.ts';
import { allNodes, claim, fieldNamesIn, fieldsOf, idsIn, locate, namesIn, type Variable } from './graph.ts';

export const isNumber = (variable?: Variable) => variable?.type === 'int' || variable?.type === 'float';

const slot = (name: string) => `{{ ${name} }}`;

export function starterCode(language: Language, output = 'result'): string {
  const note = t('flows.defaults.code');
  if (language === 'python') return `def main(params):\n    # ${note}\n    return {"${output}": ""}\n`;
  const params = language === 'typescript' ? 'params: Record<string, unknown>' : 'params';
  return `function main(${params}) {\n  // ${note}\n  return { '${output}': '' };\n}\n`;
}

/** What a person named, as against what comes with a kind of step. */
function declaredAmong(flow: Graph, visible: Variable[]): Variable[] {
  const fields = new Map(allNodes(flow).map((node) => [node.id, fieldsOf(node)]));
  return visible.filter(({ name, from }) => fields.get(from ?? '')?.some((field) => field.name === name));
}

/** On the latest number, which is what most checks are about. */
export function newCondition(flow: Graph, visible: Variable[]): Condition {
  const declared = declaredAmong(flow, visible);
  const variable = declared.findLast(isNumber) ?? declared.at(-1);
  return { variable: variable?.name ?? '', operator: isNumber(variable) ? '>' : '是', value: '' };
}

function settingsFor(flow: Graph, type: NodeType, spot: Spot, visible: Variable[]): Configs[NodeType] {
  const declared = declaredAmong(flow, visible);
  const item = loopAt(flow, spot) && visible.find(({ name }) => name === 'item');
  const file = item?.type === 'file' ? item : declared.findLast((variable) => variable.type === 'file');
  const source = ({ from }: Variable) => locate(flow, from ?? undefined)?.node;
  // A step's main value comes first; after it come such lists as a loop's failed items.
  const isMain = (each: Variable) =>
    source(each)?.type !== 'start' && visible.find(({ from }) => from === each.from) === each;
  const lists = visible.filter(
    (each) => ['list', 'folder'].includes(each.type) && (declared.includes(each) || isMain(each)),
  );
  switch (type) {
    case 'start':
      return { inputs: [] };
    case 'for': {
      const list = lists.at(-1);
      const collect = list?.type === 'folder' ? ['item'] : [];
      return { list_source: list?.name ?? '', collect, body: { nodes: [], edges: [] } };
    }
    case 'llm':
      if (file) return { prompt: t('flows.defaults.readFile'), files: [file.name], tools: 'read', outputs: [] };
      return { prompt: item ? slot('item') : '', outputs: [] };
    case 'if':
      return { conditions: [newCondition(flow, visible)] };
    case 'ask': {
      if (!item) return { question: t('flows.defaults.carryOn') };
      const facts = declared.filter((each) => locate(flow, each.from ?? undefined)?.loop).slice(-4);
      const lines = facts.map(({ name }) => `${name}: ${slot(name)}`);
      return { question: [t('flows.defaults.keep', { item: slot('item') }), ...lines].join('\n') };
    }
    case 'table': {
      const rows =
        lists.findLast((list) => source(list)?.type === 'for') ?? lists.findLast((list) => list.type === 'list');
      return { rows: rows?.name ?? '', path: t('flows.defaults.table') };
    }
    case 'read':
      return { path: file ? slot(file.name) : '' };
    case 'skill':
      return { skill: '' };
    case 'code': {
      const name = claim('result', fieldNamesIn(flow), '-');
      const outputs = [{ name, type: 'string' as const }];
      return { language: 'javascript', inputs: [], outputs, code: starterCode('javascript', name) };
    }
    case 'aggregate':
      return { output_type: 'string' };
    case 'end':
      return {};
  }
}

/** Adds a step to a draft, set up from the variables that it will see. A loop with nothing to go through gets a folder. */
export function addNewStep(flow: Graph, type: NodeType, spot: Spot, visible: Variable[]): string {
  const id = claim(`${type}-1`, idsIn(flow), '-');
  const name = claim(t(`flows.types.${type}.name`), namesIn(flow), ' ');
  const node = { id, type, name, config: settingsFor(flow, type, spot, visible) } as FlowNode;
  const start = flow.nodes.find((each) => each.type === 'start');
  if (node.type === 'for' && !node.config.list_source && start) {
    let folder = start.config.inputs.find((input) => input.type === 'folder');
    if (!folder) {
      folder = {
        name: claim('folder', fieldNamesIn(flow), '-'),
        type: 'folder',
        description: t('flows.defaults.folder'),
      };
      start.config.inputs.push(folder);
    }
    Object.assign(node.config, { list_source: folder.name, collect: ['item'] });
  }
  addStep(flow, node, spot);
  return id;
}
