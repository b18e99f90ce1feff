import type { Field, Graph, NodeOf, Variables } from './format.ts';
import { type Frame, stepOf, update } from './state.ts';
import { told } from './summary.ts';
import { partsOf, replaced } from './templates.ts';
import { promptedCode } from './variables.ts';

// What a prompt may change when it has a Code node tried again.

type Code = NodeOf<'code'>;

/** `source` is the variable that it stands for, if any. */
export type Input = Field & { source?: string };

const promptsOf = ({ nodes }: Graph) => nodes.filter((node) => node.type === 'llm');

/**
 * What a model gave the code, so that it cannot pass a check by changing the limit. Where it gave nothing, the other
 * inputs, since code that is tried again on the same values would only fail again.
 */
export function mendableInputs(graph: Graph, code: Code): Input[] {
  const outputs = promptsOf(graph).flatMap(({ config }) => config.outputs ?? []);
  const isPrompted = promptedCode(graph).has(code);
  const inputs = code.config.inputs.map((input) => ({
    ...input,
    source: input.source || (isPrompted ? undefined : input.name),
  }));
  const answered = inputs.flatMap((input): Input[] => {
    const { name, source } = input;
    if (!source) return [input];
    const output = outputs.find((each) => each.name === partsOf(source)[0]);
    // The new value must keep to the same options and fields as the first.
    return !output ? [] : output.name === source ? [{ ...output, name, source }] : [input];
  });
  const unsourced = inputs.filter((_, index) => !code.config.inputs[index]?.source);
  return [answered, unsourced].find(({ length }) => length > 0) ?? inputs;
}

/** The variables as mended. Later steps must get the values that the code has passed, not those that it refused. */
export function mend(frame: Frame, inputs: Input[], values: Variables): Variables {
  let { variables } = frame.scope;
  const names = new Set<string>();
  for (const { name, source } of inputs) {
    const parts = partsOf(source ?? '');
    if (parts[0] === undefined) continue;
    variables = replaced(variables, parts, values[name] ?? null) as Variables;
    names.add(parts[0]);
  }
  for (const { id, config } of promptsOf(frame.graph)) {
    const { outputs = [] } = config;
    if (stepOf(frame, id).status === 'done' && outputs.some(({ name }) => names.has(name)))
      update(frame, id, told(outputs, variables));
  }
  return Object.fromEntries([...names].map((name) => [name, variables[name] ?? null]));
}
