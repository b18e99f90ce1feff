import { call, calls, finish } from './scripted-model.ts';

const forking = (skills, input) => calls(...skills.map((skill) => call('fork', { skill, input })), call('wait'));

/** A model that follows the optimizer's steps, and makes one edit with `edit_file`. */
export const optimizerScript =
  (target, edit) =>
  ({ task, turn, last }) => {
    const scanned = () => JSON.parse(last)[0].summary;
    const replies = {
      optimizer: [
        () => forking(['scan.js'], target),
        () => forking(['principles.md', 'topology.md', 'evidence.md'], scanned()),
        () => forking(['rewrite.md'], last),
        () => forking(['scan.js'], target),
        () => finish('The step is now shown as a call, so that the AI starts it the same way each time.'),
      ],
      evidence: [() => calls(call('read_file', { path: 'past-runs.md' })), () => finish('None.')],
      rewrite: [() => calls(call('edit_file', edit)), () => finish('Edited.')],
    };
    return replies[/<skill_content name="([^"]*)"/.exec(task)?.[1]]?.[turn]() ?? finish('None.');
  };
