import { useDebounceFn } from '@vueuse/core';
import { freeze, produce } from 'immer';
import { computed, inject, type InjectionKey, provide, shallowRef, watch } from 'vue';
import type { Flow, Graph, NodeType, OutputOf } from '../../../src-main/api/types.ts';
import { t } from '../../i18n.ts';
import { attempt, tell } from '../../shared/actions.ts';
import { invoke } from '../../shared/bridge.ts';
import { useLive } from '../../shared/live.ts';
import { useFlowDocument } from './document.ts';
import { renamesBetween, visibleTo } from './given.ts';
import { copyOf, freshCopy, paste } from './model/clipboard.ts';
import { addNewStep } from './model/defaults.ts';
import { connect, disconnect, edgeFor, fitsInLoop, loopAt, removeSteps, type Spot, spotFor } from './model/edits.ts';
import { allNodes, locate } from './model/graph.ts';
import { tidied } from './model/layout.ts';
import { renameIn, renameUses } from './model/uses.ts';

const CHECK_AFTER_MS = 200;

/** It outlives the page, so that steps can be carried from one flow to another. */
let clipboard: Graph = { nodes: [], edges: [] };

function createEditor(opened: OutputOf<'flows.open'>) {
  const document = useFlowDocument(opened);
  const { flow, edit } = document;
  const selected = shallowRef<string[]>([]);
  /** The selected step, where there is just one. */
  const current = computed(() => (selected.value.length === 1 ? locate(flow.value, selected.value[0]) : undefined));

  const check = useLive(() => invoke('flows.check', { flow: flow.value }));
  watch(flow, useDebounceFn(check.refresh, CHECK_AFTER_MS, { maxWait: 5 * CHECK_AFTER_MS }));

  // Some edits ask the runtime first. Each waits for the one before, so that quick keys keep their order.
  let queue = Promise.resolve();
  const inTurn = (work: () => Promise<unknown>) => (queue = queue.then(() => attempt(work)));

  const add = (type: NodeType, wanted?: Spot) =>
    inTurn(async () => {
      const barred = wanted && !fitsInLoop(type) ? loopAt(flow.value, wanted) : undefined;
      const spot = wanted && !barred ? wanted : spotFor(flow.value, type, barred?.id ?? current.value?.node.id);
      let id = '';
      const trial = produce(flow.value, (draft: Flow) => void (id = addNewStep(draft, type, spot, [])));
      const visible = visibleTo(trial, id, await invoke('flows.check', { flow: trial }));
      edit((draft) => (id = addNewStep(draft, type, spot, visible)));
      selected.value = [id];
    });

  const rename = (id: string, name: string) =>
    inTurn(async () => {
      const { node } = locate(flow.value, id) ?? {};
      const renames = node && (await renamesBetween([node], [{ ...node, name }]));
      edit((draft) => {
        const found = locate(draft, id);
        if (!found || !renames) return;
        found.node.name = name;
        renameUses(draft, id, renames);
      });
    });

  const insert = (steps: Graph) =>
    inTurn(async () => {
      if (!steps.nodes.length) return;
      const copy = freshCopy(flow.value, steps);
      const renames = await renamesBetween(allNodes(steps), allNodes(copy));
      for (const node of allNodes(copy)) renameIn(node, renames);
      edit((draft) => paste(draft, copy, current.value?.node.id));
      selected.value = copy.nodes.map(({ id }) => id);
    });

  function join(source: string, handle: string, target: string) {
    const edge = edgeFor(flow.value, source, handle, target);
    if (typeof edge === 'string') tell(t(`flows.refused.${edge}`), 'danger');
    else edit((draft) => connect(draft, edge));
  }

  function remove(edges: string[] = []) {
    const { node, graph, loop } = current.value ?? {};
    const previous = graph?.edges.find(({ target }) => target === node?.id)?.source ?? loop?.id;
    edit((draft) => {
      removeSteps(draft, selected.value);
      disconnect(draft, edges);
    });
    selected.value = previous ? [previous] : [];
  }

  function copy() {
    const steps = copyOf(flow.value, selected.value);
    if (steps.nodes.length) clipboard = freeze(steps);
  }

  return {
    ...document,
    selected,
    current,
    check,
    /** What the selected step can use, the earliest first. */
    visible: computed(() => visibleTo(flow.value, current.value?.node.id ?? '', check.data.value)),
    /** Resolves once no edit is under way. */
    settled: () => queue,
    add,
    rename,
    join,
    remove,
    copy,
    paste: () => insert(clipboard),
    duplicate: () => insert(copyOf(flow.value, selected.value)),
    tidy() {
      const { nodes } = tidied(flow.value);
      edit((draft) => (draft.nodes = nodes));
    },
  };
}

export type Editor = ReturnType<typeof createEditor>;
const EDITOR: InjectionKey<Editor> = Symbol('flow editor');

export function provideEditor(opened: OutputOf<'flows.open'>): Editor {
  const editor = createEditor(opened);
  provide(EDITOR, editor);
  return editor;
}

/** For anything inside FlowEditor.vue: the toolbar, the panel, and what is added to them. */
export const useEditor = () => inject(EDITOR) as Editor;
