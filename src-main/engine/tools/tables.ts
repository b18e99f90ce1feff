export const tableTools = {};
