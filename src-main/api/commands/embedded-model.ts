export const embeddedModelCommands = {};
