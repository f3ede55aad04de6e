import { defineKernel, drawNormalPair, randomStream, runSync, seedParameters, stack } from '@kolmo/kernel';
import type { Kernel } from '@kolmo/kernel';

let kernel: Kernel<'pair'> | undefined;

/** Each call gives that many fresh standard normal numbers. */
export function normalSource(seed: number): (count: number) => Float64Array {
  kernel ??= defineKernel({ outputs: { pair: stack(drawNormalPair(randomStream())[0]) } });
  let firstRow = 0;
  return (count) => {
    const rows = Math.ceil(count / 2);
    const { pair } = runSync(kernel!, { rows, firstRow, parameters: seedParameters(seed) }).outputs;
    firstRow += rows;
    return pair.subarray(0, count);
  };
}
