export const convertCommands = {};
