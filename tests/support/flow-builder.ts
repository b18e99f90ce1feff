import { advance, pendingEffects } from '../../src-main/flow/interpreter.ts';

export const node = (id, type, config = {}) => ({ id, type, name: id, config });

/** `{ total: 'float' }` as a list of fields. A value may also be the rest of a field. */
export const fields = (types = {}) =>
  Object.entries(types).map(([name, type]) => ({ name, ...(typeof type === 'string' ? { type } : type) }));

export const start = (inputs) => node('start', 'start', { inputs: fields(inputs) });
export const end = (summary) => node('end', 'end', { summary });
export const llm = (id, prompt, outputs, more) => node(id, 'llm', { prompt, outputs: fields(outputs), ...more });

export const code = (id, source, inputs, outputs, more) =>
  node(id, 'code', { language: 'javascript', code: source, inputs: fields(inputs), outputs: fields(outputs), ...more });

export const when = (id, variable, operator, value) => node(id, 'if', { conditions: [{ variable, operator, value }] });

/** Each path is like `a > b:else > c`. With none, the nodes follow one another. */
export function graph(nodes, ...paths) {
  const edges = (paths.length > 0 ? paths : [nodes.map(({ id }) => id).join(' > ')]).flatMap((path) => {
    const stops = path.split(' > ').map((stop) => stop.split(':'));
    return stops.slice(1).map(([target], index) => {
      const [source, source_handle = 'out'] = stops[index];
      return { source, target, source_handle };
    });
  });
  return { nodes, edges };
}

export const flow = (nodes, ...paths) => ({ name: 'Test flow', description: 'For a test.', ...graph(nodes, ...paths) });

/** The files of a flow skill. JSON is YAML. */
export const flowSkill = (name, definition) => ({ [`${name}/workflow.yaml`]: JSON.stringify({ ...definition, name }) });

/**
 * Runs the interpreter alone. `world(effect)` gives each effect's value, or throws; `pick` chooses which of the
 * waiting effects ends next.
 */
export function play(definition, inputs, world, { pick = () => 0, from, breakpoints } = {}) {
  let turn = advance(
    definition,
    from,
    from ? { type: 'retried' } : { type: 'started', taskId: 't', inputs, breakpoints },
  );
  const effects = [];
  const marks = [...turn.marks];
  while (!turn.state.outcome) {
    const waiting = pendingEffects(turn.state);
    const effect = waiting[pick(waiting)];
    effects.push(effect);
    let event;
    try {
      event = { type: 'done', key: effect.key, value: world(effect) };
    } catch (error) {
      event = { type: 'failed', key: effect.key, kind: error.name, message: error.message };
    }
    turn = advance(definition, turn.state, event);
    marks.push(...turn.marks);
  }
  return { ...turn.state.outcome, state: turn.state, effects, marks };
}
