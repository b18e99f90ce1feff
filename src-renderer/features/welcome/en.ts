export default {
  progress: 'Set-up steps',
  steps: { provider: 'Provider', access: 'Connect', model: 'Model', notifications: 'Notifications', done: 'Done' },
  skip: 'Skip set-up',
  noKey: 'Just looking? Skip set-up and take the tour, which needs no model.',
  notifications: {
    title: 'Make sure Skillbook can reach you',
    text: 'You can walk away from a run. When it needs a decision, it asks in a notification.',
  },
  done: {
    title: 'You are ready',
    text: 'The tour shows a run from start to finish, in under a minute and at no cost.',
    home: 'Go to Home',
  },
};
