export default {
  start: 'Turn into a flow',
  open: 'Open on the canvas',
  ready: 'The flow is ready',
  readyHint: 'Look it over before you rely on it. The original stays as it is.',
  faulty: 'The flow still has faults',
  faultyHint: 'You can open the last draft and mend it by hand.',
};
