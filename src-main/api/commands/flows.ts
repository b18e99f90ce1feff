export const flowCommands = {};
