export const authoringTools = {};
