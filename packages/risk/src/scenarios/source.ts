import type { RunOptions } from '@kolmo/kernel';
import type { Coding } from '../revalue/book.js';
import type { Extent } from '../revalue/plan.js';
import type { Factor } from '../trade.js';

/** Scenarios that can be gone through more than once, without being held. */
export interface Source {
  readonly factors: readonly Factor[];
  readonly coding: Coding;
  /** `checksum` differs between sources with other scenarios. */
  survey(options: RunOptions): Promise<Extent & { readonly checksum: string }>;
  /** The codes of all scenarios in order, cut by their number alone. */
  chunks(): AsyncIterable<Float64Array> | Iterable<Float64Array>;
}

export const MOST_SCENARIOS = 100_000_000;
export const MOST_FACTORS = 4096;
export const SAMPLE_ROWS = 128;
export const SHOCK_KINDS = ['relative', 'absolute', 'log'] as const;

export const chunkRows = (width: number): number => Math.min(2 ** 15, Math.floor(2 ** 20 / width));
