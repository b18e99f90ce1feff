<script setup lang="ts">
import { lintGutter, setDiagnostics } from '@codemirror/lint';
import { Compartment, EditorState } from '@codemirror/state';
import { EditorView } from '@codemirror/view';
import { onBeforeUnmount, onMounted, useId, useTemplateRef, watch } from 'vue';
import { basics, changeBetween, type CodeLanguage, LANGUAGES, type LineFinding } from '../code-editor.ts';

/** It grows with its text, unless it is given a height. The text that it emits has line feeds only. */
const text = defineModel<string>({ required: true });
const props = defineProps<{ language: CodeLanguage; label: string; readonly?: boolean; findings?: LineFinding[] }>();

const host = useTemplateRef('host');
const hintId = useId();
const [grammar, access] = [new Compartment(), new Compartment()];
let view: EditorView | undefined;
let isFromOutside = false;

const accessOf = () => [
  EditorState.readOnly.of(props.readonly),
  EditorView.contentAttributes.of({ 'aria-label': props.label, 'aria-describedby': hintId, tabindex: '0' }),
  props.findings ? lintGutter() : [],
];
const indents = () => !['markdown', 'text'].includes(props.language);
const lineOf = ({ state: { doc } }: EditorView, number: number) => doc.line(Math.min(Math.max(number, 1), doc.lines));

async function loadLanguage(): Promise<void> {
  const { language } = props;
  const support = await LANGUAGES[language]();
  if (language === props.language) view?.dispatch({ effects: grammar.reconfigure(support) });
}

function markFindings(): void {
  const shown = view;
  const marks = (props.findings ?? []).flatMap(({ line, message, severity = 'warning' }) =>
    shown ? { from: lineOf(shown, line).from, to: lineOf(shown, line).to, message, severity } : [],
  );
  shown?.dispatch(setDiagnostics(shown.state, marks));
}

onMounted(() => {
  const emitChanges = EditorView.updateListener.of(({ docChanged, state }) => {
    if (docChanged && !isFromOutside) text.value = state.doc.toString();
  });
  view = new EditorView({
    parent: host.value ?? undefined,
    doc: text.value,
    extensions: [basics, grammar.of([]), access.of(accessOf()), emitChanges],
  });
  markFindings();
  void loadLanguage();
});
onBeforeUnmount(() => {
  view?.destroy();
  view = undefined;
});

watch(text, (given) => {
  const [shown, wanted] = [view?.state.doc.toString() ?? '', given.replace(/\r\n?/g, '\n')];
  if (shown === wanted) return;
  isFromOutside = true;
  view?.dispatch({ changes: changeBetween(shown, wanted) });
  isFromOutside = false;
});
watch(() => props.language, loadLanguage);
watch(() => props.findings, markFindings);
watch([() => props.label, () => props.readonly, () => !props.findings], () =>
  view?.dispatch({ effects: access.reconfigure(accessOf()) }),
);

defineExpose({
  /** In place of the selection. */
  insert(piece: string): void {
    if (!props.readonly) view?.dispatch(view.state.replaceSelection(piece), { scrollIntoView: true });
    view?.focus();
  },
  goToLine(number: number): void {
    if (!view) return;
    const { from } = lineOf(view, number);
    view.dispatch({ selection: { anchor: from }, effects: EditorView.scrollIntoView(from, { y: 'center' }) });
    view.focus();
  },
});
</script>

<template>
  <div class="code-editor">
    <div ref="host" class="host" />
    <p :id="hintId" class="hint muted">{{ indents() ? $t('editor.leaveCode') : '' }}</p>
  </div>
</template>

<style scoped>
.code-editor {
  position: relative;
  display: flex;
  flex-direction: column;
  min-width: 0;
  min-height: 84px;
  overflow: hidden;
  border: 1px solid var(--line-strong);
  border-radius: var(--radius);
  background: var(--raised);
}
.code-editor:has(.cm-focused) {
  border-color: var(--focus);
}
.host,
.host :deep(.cm-editor) {
  display: flex;
  flex: 1;
  flex-direction: column;
  min-height: 0;
  outline: none;
}
.hint {
  position: absolute;
  right: 12px;
  bottom: 3px;
  background: var(--raised);
  font-size: 11px;
  pointer-events: none;
  opacity: 0;
}
.code-editor:focus-within .hint {
  opacity: 1;
}
.host :deep(.cm-scroller) {
  flex: 1;
  overflow: auto;
  font: 12.5px/1.65 var(--mono);
}
.host :deep(.cm-editor .cm-content) {
  padding: 8px 4px 20px 0;
  caret-color: var(--text);
}
.host :deep(.cm-editor .cm-gutters) {
  border: 0;
  background: var(--raised);
  color: var(--muted);
}
.host :deep(.cm-editor :is(.cm-panels, .cm-tooltip, .cm-button, .cm-textfield)) {
  border-color: var(--line-strong);
  background: var(--sunken);
  color: var(--text);
  font: 12.5px/1.5 var(--sans);
}
.host :deep(.cm-editor :is(.cm-tooltip, .cm-button, .cm-textfield)) {
  max-width: 420px;
  border-radius: var(--radius);
}
.host :deep(.cm-editor :is(.cm-selectionMatch, .cm-searchMatch, .cm-matchingBracket)) {
  background: var(--pressed);
}
.host :deep(.cm-editor .cm-searchMatch-selected) {
  outline: 1px solid var(--focus);
}
.host :deep(.cm-editor .cm-lint-marker) {
  width: 7px;
  height: 7px;
  margin: 5px 0 0 2px;
  border-radius: 50%;
  background: var(--warning);
  content: normal;
}
.host :deep(.cm-editor .cm-lint-marker-error) {
  background: var(--danger);
}
</style>
