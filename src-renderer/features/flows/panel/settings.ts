import { type Component, defineAsyncComponent } from 'vue';
import type { Configs, NodeType } from '../../../../src-main/api/types.ts';
import AnswerField from './AnswerField.vue';
import CollectField from './CollectField.vue';
import CombinedField from './CombinedField.vue';
import ConditionList from './ConditionList.vue';
import FieldList from './FieldList.vue';
import LinesField from './LinesField.vue';
import NumberField from './NumberField.vue';
import SelectField from './SelectField.vue';
import SkillFields from './SkillFields.vue';
import SwitchField from './SwitchField.vue';
import TemplateField from './TemplateField.vue';
import TextField from './TextField.vue';
import VariableChips from './VariableChips.vue';
import VariableField from './VariableField.vue';

const CodeFields = defineAsyncComponent(() => import('./CodeFields.vue'));

/** One control of the panel. Its words are under `flows.settings.<type>.<key>`. */
export interface Setting {
  control: Component;
  props?: object;
  /** It is given the step, and sets more than its own key. */
  whole?: true;
  /** Under "More settings". */
  more?: true;
  /** When empty, the key is left out of the file. */
  optional?: true;
}

const whole = (control: Component): Setting => ({ control, whole: true });
const more = (setting: Setting): Setting => ({ ...setting, more: true, optional: true });
const choice = (words: string, options: string[], usual?: string): Setting => ({
  control: SelectField,
  props: { words: `flows.${words}`, options, usual },
});
const count = (usual: number, least: number, most: number) =>
  more({ control: NumberField, props: { usual, least, most } });
const long: Setting = { control: TemplateField, props: { long: true } };
const outputs: Setting = { control: FieldList, props: { kind: 'output' } };
const flag = more({ control: SwitchField });
const sheet = more({ control: TextField });

export const SETTINGS: { [Type in NodeType]: { [Key in keyof Configs[Type]]?: Setting } } = {
  start: { inputs: { control: FieldList, props: { kind: 'input' } } },
  llm: {
    prompt: long,
    outputs,
    files: { control: VariableChips, props: { types: ['file', 'folder', 'list', 'string'] }, optional: true },
    tools: more(choice('settings.llm.toolsOptions', ['none', 'read', 'shell', 'all'], 'all')),
    retries: count(3, 0, 20),
  },
  code: {
    inputs: { control: FieldList, props: { kind: 'parameter' } },
    code: whole(CodeFields),
    outputs,
    error_branch: flag,
    timeout: count(30, 1, 604_800),
    retries: count(0, 0, 20),
    repeatable: flag,
  },
  if: { conditions: whole(ConditionList) },
  for: {
    list_source: { control: VariableField, props: { types: ['folder', 'list'] } },
    collect: whole(CollectField),
    on_failure: more(choice('settings.for.on_failureOptions', ['ask', 'continue', 'stop'], 'ask')),
    parallel: count(1, 1, 32),
    retries: count(0, 0, 20),
  },
  aggregate: {
    output_type: choice('valueTypes', ['string', 'float', 'int', 'list', 'dict']),
    inputs: whole(CombinedField),
  },
  ask: { question: long, answer: whole(AnswerField) },
  skill: {
    skill: whole(SkillFields),
    input: { ...long, optional: true },
    outputs: more(outputs),
    apart: more({ control: VariableChips, props: { types: ['file', 'folder', 'list'] } }),
    error_branch: flag,
    retries: count(0, 0, 20),
  },
  read: {
    path: { control: TemplateField },
    as: choice('settings.read.asOptions', ['text', 'rows'], 'text'),
    sheet,
    error_branch: flag,
  },
  table: {
    rows: { control: VariableField, props: { types: ['list'] } },
    path: { control: TemplateField },
    columns: more({ control: LinesField }),
    sheet,
  },
  end: { summary: { ...long, optional: true } },
};
