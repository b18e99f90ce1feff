import { finderIn, readContract } from './_contract.js';

export const title = 'Check the quotations';
export const description = 'Look for each finding’s quotation in the contract.';
export const input = 'path: the contract. reviews: the findings of each angle.';
export const output = 'all-findings, numbered. misquoted: those whose words are not there.';
export const repeatable = true;

export default async function check({ args }, tools) {
  const { pieces } = await readContract(args.path, tools);
  const find = finderIn(pieces.join(''));
  const all = args.reviews.flatMap(({ angle, part, findings }) =>
    findings.map((finding) => ({ ...finding, angle, part })),
  );
  const misquoted = all.flatMap(({ quote, part }, number) =>
    find(quote) ? [] : { quote, number, text: pieces[part] },
  );
  return { 'all-findings': all, misquoted };
}
