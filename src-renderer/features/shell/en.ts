export default {
  name: 'Skillbook',
  navigation: 'Main',
  home: 'Home',
  library: 'Library',
  discover: 'Discover',
  runs: 'Runs',
  inbox: 'Inbox',
  studio: 'Studio',
  automations: 'Automations',
  settings: 'Settings',
};
