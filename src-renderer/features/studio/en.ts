export default {
  newFlow: 'New flow',
  newSkill: 'New skill',
  search: 'Search your flows and skills',
  unfinished: 'Needs fixing',
  noMatch: {
    title: 'Nothing of yours matches',
    text: 'Try other words, or look in the Library for the built-in skills.',
  },
  empty: {
    title: 'Teach Skillbook a job of your own',
    text: 'What you make here goes into your library, ready to run.',
    flow: 'Draw the steps. Each one is carried out in order and checked, for every file.',
    skill: 'Describe a job in your own words, and the AI works out how to do it.',
  },
  create: { name: 'Name', untitled: 'My flow', from: 'Start from', action: 'Create' },
  templates: {
    blank: { name: 'A blank page', about: 'Just a start and an end.' },
    table: {
      name: 'Files into a table',
      about: 'Takes details from each file, asks about large totals, and saves a spreadsheet.',
    },
    approval: {
      name: 'Draft for approval',
      about: 'Writes a reply to a message, and asks you before it hands it over.',
    },
  },
};
