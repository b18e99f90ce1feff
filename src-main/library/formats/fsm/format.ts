import type { Format } from '../format.ts';

/** The library reads such a folder as the flow that it is. */
export const fsm: Format = {
  id: 'fsm',
  title: 'A flow for any agent (fsm-to-skill)',
  detectedBy: 'workflow.yaml with agent_interface.json',
  writes:
    'SKILL.md, agent_interface.json, workflow.yaml, inference/ and scripts/, whose main.mjs keeps the order of the steps',
  detect: ({ find }) => Boolean(find('workflow.yaml') && find('agent_interface.json')),
};
