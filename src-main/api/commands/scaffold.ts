export const scaffoldCommands = {};
