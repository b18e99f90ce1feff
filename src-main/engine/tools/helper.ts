export const helperTools = {};
