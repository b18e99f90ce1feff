export const manyCommands = {};
