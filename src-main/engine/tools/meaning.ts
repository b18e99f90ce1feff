export const meaningTools = {};
