export const documentTools = {};
