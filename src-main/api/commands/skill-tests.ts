export const skillTestCommands = {};
