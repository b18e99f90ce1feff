export default {
  leaveCode: 'Esc, then Tab, to move on',
  topology: {
    label: 'How its steps run',
    together: 'At the same time',
    again: 'Shown above',
    kinds: {
      agent: 'AI',
      script: 'Script',
      function: 'Code',
      channel: 'Asks you',
      command: 'Command',
      flow: 'Flow',
      missing: 'Missing',
    },
  },
};
