export const editorCommands = {};
