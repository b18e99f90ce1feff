export const automationCommands = {};
