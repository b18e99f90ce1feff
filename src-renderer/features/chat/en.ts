export default {
  title: 'Conversation',
  open: 'Open the conversation',
  earlierResult: 'Earlier result',
  you: 'You said',
  reply: 'Skillbook replied',
  used: 'Used {skills}',
  running: 'Running {skill}',
  steps: 'Show the steps',
  message: 'Your message',
  placeholder: 'Reply, or drop in more files',
  send: 'Send',
  earlier: 'Show earlier messages',
  offer: {
    create: { title: 'A new skill', action: 'Create this skill' },
    improve: { title: 'A change to {skill}', action: 'Improve this skill' },
  },
};
