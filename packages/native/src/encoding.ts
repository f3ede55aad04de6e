import type { Precision } from '@kolmo/kernel/target';

/** The bits of a real as a hexadecimal literal. Masks, NaN and subnormals all survive that. */
export function hexBits(value: number, precision: Precision): string {
  const bits =
    precision === 'float64'
      ? new BigUint64Array(Float64Array.of(value).buffer)[0]
      : new Uint32Array(Float32Array.of(value).buffer)[0];
  return `0x${bits.toString(16)}U`;
}
