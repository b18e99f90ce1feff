import { totalmem } from 'node:os';

/** A model that Skillbook offers to download. Its exact size and its checksum are asked of the hub. */
export interface Offer {
  id: string;
  name: string;
  repository: string;
  file: string;
  licence: string;
  aboutBytes: number;
  /** The memory that a computer should have, to run it beside other programs. */
  memoryGb: number;
}

const qwen = (size: string, precision: string, aboutGb: number, memoryGb: number): Offer => ({
  id: `qwen3-${size.toLowerCase()}`,
  name: `Qwen3 ${size}`,
  repository: `Qwen/Qwen3-${size}-GGUF`,
  file: `Qwen3-${size}-${precision}.gguf`,
  licence: 'Apache 2.0',
  aboutBytes: aboutGb * 1e9,
  memoryGb,
});

/** Smallest first. */
export const OFFERS = [
  qwen('1.7B', 'Q8_0', 1.8, 4),
  qwen('4B', 'Q4_K_M', 2.5, 8),
  qwen('8B', 'Q4_K_M', 5, 16),
  qwen('30B-A3B', 'Q4_K_M', 18.6, 32),
];

/** The whole computer's, or the container's share of it. */
export const memoryBytes = (): number => Math.min(totalmem(), process.constrainedMemory() || Infinity);

/** A system reports somewhat less memory than the computer was sold with. */
export const fits = ({ memoryGb }: Offer, memory: number): boolean => memory >= memoryGb * 2 ** 30 * 0.85;

export const bestOffer = (memory: number): Offer =>
  OFFERS.findLast((offer) => fits(offer, memory)) ?? (OFFERS[0] as Offer);
