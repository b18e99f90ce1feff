export const title = 'Offer a skill';
export const description = 'Show the person a button that leads to creating a skill, or to improving one.';
export const inputs = [
  { name: 'description', type: 'text', required: true, description: 'What it should do, or do better' },
  { name: 'skill', description: 'The skill to improve. Without one, the offer is to create a skill.' },
];
export const output = 'The offer, which the conversation shows as a button.';
export const repeatable = true;

const LONGEST = 4000;

export default async function offer({ args }, tools) {
  const description = String(args.description).trim().slice(0, LONGEST).toWellFormed();
  if (!args.skill) return { offer: 'create', description };
  // Fails for a skill that does not exist, so that no button leads nowhere.
  const skill = String(args.skill).trim();
  await tools.help({ name: skill });
  return { offer: 'improve', skill, description };
}
