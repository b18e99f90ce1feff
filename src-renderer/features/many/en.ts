export default {
  label: 'How often to run',
  ways: { once: 'Once', folder: 'For each file', file: 'For each row' },
  fields: { folder: 'Folder', file: 'Table' },
  hints: {
    folder: 'It runs once for each file in this folder, and the results are combined in one table.',
    file: 'It runs once for each row of this Excel or CSV file. A column fills the field of the same name.',
  },
  missing: { folder: 'Choose the folder.', file: 'Choose the table.' },
};
