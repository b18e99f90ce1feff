import { ANGLES, readContract } from './_contract.js';

export const title = 'Read the contract';
export const description = 'List each part of the contract once for each angle.';
export const input = 'path: the contract.';
export const output = 'readings: a part and an angle each.';
export const repeatable = true;

export default async function read({ args: { path } }, tools) {
  const { pieces } = await readContract(path, tools);
  if (pieces.length === 0) throw new Error(`No text was found in ${path}. Choose a clearer copy.`);
  const readings = pieces.flatMap((text, index) =>
    Object.entries(ANGLES).map(([angle, { en, focus }]) => {
      const part = pieces.length > 1 ? ` ${index + 1}/${pieces.length}` : '';
      return { label: en + part, angle, part: index, focus, text };
    }),
  );
  return { readings };
}
