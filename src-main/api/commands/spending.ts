export const spendingCommands = {};
