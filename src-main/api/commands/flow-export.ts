export const flowExportCommands = {};
