import type { Kernel, Runtime } from '@kolmo/kernel';
import { layoutOf, parametersOf, type EngineOptions } from '@kolmo/nn';
import type { Equation } from '../equation.js';
import type { Values } from './paths.js';
import type { DeepSettings } from './settings.js';
import { partsOf, type Parts } from './value.js';

/** The weights of one network for all dates, or of one for each date before the last. */
export type Networks = readonly Float64Array[];

/** A way to train networks. `fit` is called on finer and finer time grids, and may build on the one before. */
export type Learner = (
  equation: Equation,
  settings: DeepSettings,
) => {
  /** Its training step, and how many rows of that a grid takes. */
  readonly kernel: Kernel;
  rowsAt(steps: number): number;
  fit(
    steps: number,
    options: EngineOptions & { readonly parameters: Values },
    onProgress: (fraction: number) => void,
  ): Promise<{ networks: Networks; runtime: Runtime }>;
};

/** All the networks as copies of one part. A kernel built for the finest grid serves the coarser ones too. */
export const stackedParts = (dimension: number, { type, hidden, steps }: DeepSettings): Parts =>
  partsOf(dimension, hidden, type === 'dbdp' ? steps : 1);

/** The parameters for `bind(parts)`. */
export function stackedValues(parts: Parts, networks: Networks): Values {
  const { slots, size } = layoutOf(parts);
  const weights = new Float64Array(size);
  for (const { offset, length, copies } of slots) {
    const [from, each] = [offset / copies, length / copies];
    networks.forEach((network, k) => weights.set(network.subarray(from, from + each), offset + k * each));
  }
  return parametersOf({ parts, weights });
}
