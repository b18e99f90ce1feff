export const editorRoute = (id: string, tab = 'edit'): string => `/studio/skill/${encodeURIComponent(id)}?tab=${tab}`;
