export const optimizeCommands = {};
