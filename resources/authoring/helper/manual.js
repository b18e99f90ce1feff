export const title = 'Look in the manual';
export const description = "Find what Skillbook's manual says about a question.";
export const input = 'A question, or its key words.';
export const output = 'The passages that fit best, each under its page and heading.';
export const repeatable = true;

export default async function manual({ input }, tools) {
  const passages = await tools.search_manual({ query: input });
  const found = passages.map(({ page, heading, text }) => `## ${page}: ${heading}\n\n${text}`);
  return found.join('\n\n') || 'The manual says nothing about that.';
}
