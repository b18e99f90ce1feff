import { computed } from 'vue';
import type { FlowNode } from '../../../../src-main/api/types.ts';
import { t, te } from '../../../i18n.ts';
import type { Choice } from '../ChoicePopup.vue';
import { useEditor } from '../editor.ts';
import { configure } from '../model/edits.ts';
import { allNodes, type Variable } from '../model/graph.ts';
import { STEP_ICONS } from '../words.ts';

const LOOP_WORDS: Record<string, string> = { item: 'item', index: 'index', len: 'count', total: 'count' };

/** For the controls that set up a step. */
export function useStep(node: () => FlowNode) {
  const editor = useEditor();
  const set = (settings: object) =>
    editor.edit((draft) => configure(draft, node().id, settings), `${node().id} ${Object.keys(settings).join()}`);
  return { ...editor, set };
}

/** The latest first, each with its kind and where it comes from. */
export function useVariableChoices(variables: () => Variable[]) {
  const { flow } = useEditor();
  return computed((): Choice[] => {
    const steps = new Map(allNodes(flow.value).map((node) => [node.id, node]));
    const choices = variables().map(({ name, type, from }) => {
      const step = steps.get(from ?? '');
      const own = step?.type === 'for' && Object.hasOwn(LOOP_WORDS, name) ? LOOP_WORDS[name] : undefined;
      const meaning = !step ? 'task' : own === 'item' && type === 'file' ? 'file' : own;
      const kind = te(`flows.valueTypes.${type}`) ? t(`flows.valueTypes.${type}`) : '';
      const note = meaning ? t(`flows.variables.${meaning}`) : [kind, step?.name].filter(Boolean).join(' · ');
      return {
        value: name,
        label: name,
        note,
        icon: STEP_ICONS[step?.type ?? 'start'],
        rare: meaning && own !== 'item',
      };
    });
    return choices.reverse().sort((a, b) => Number(Boolean(a.rare)) - Number(Boolean(b.rare)));
  });
}
