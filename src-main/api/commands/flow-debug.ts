export const flowDebugCommands = {};
