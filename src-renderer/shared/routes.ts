export const skillRoute = (id: string): string => `/library/${encodeURIComponent(id)}`;
export const runRoute = (id: string): string => `/runs/${encodeURIComponent(id)}`;
export const chatRoute = (id: string): string => `/chat/${encodeURIComponent(id)}`;
export const draftRoute = (id: string): string => `/studio/new?draft=${encodeURIComponent(id)}`;

/** A conversation and a skill's draft are runs with pages of their own. */
export const pageOfRun = ({ id, skill }: { id: string; skill: string }): string =>
  (skill === '@helper' ? chatRoute : skill === '@scaffold' ? draftRoute : runRoute)(id);

export const pageOfRequest = ({ runId, runSkill }: { runId: string; runSkill: string }): string =>
  pageOfRun({ id: runId, skill: runSkill });
