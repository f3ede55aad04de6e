import { chebyshevTransform } from '@kolmo/math';
import { stridesOf } from './series.js';

/** Slower decay than this per two degrees is a kink or noise, for which a geometric tail means little. */
const SLOWEST_DECAY = 0.9;
/** Assumed when an axis has too few nodes to show a rate. */
const UNKNOWN_DECAY = 0.5;

export function coefficientsOf(values: Float64Array, shape: readonly number[]): Float64Array {
  const tensor = values.slice();
  stridesOf(shape).forEach((stride, axis) => {
    const transform = chebyshevTransform(shape[axis]);
    for (let block = 0; block < tensor.length; block += stride * shape[axis]) {
      for (let offset = block; offset < block + stride; offset++) transform(tensor, offset, stride);
    }
  });
  return tensor;
}

/**
 * Estimates the largest error due to each axis by continuing the decay of its last coefficients. Degrees are
 * taken in pairs, since a symmetric function has every other one zero. Aliasing at most doubles the tail.
 */
export function truncationErrors(coefficients: Float64Array, shape: readonly number[]): number[] {
  return stridesOf(shape).map((stride, axis) => {
    const count = shape[axis];
    const mass = new Float64Array(count);
    coefficients.forEach((value, index) => (mass[Math.floor(index / stride) % count] += Math.abs(value)));
    const last = mass[count - 1] + (count > 2 ? mass[count - 2] : 0);
    if (last === 0) return 0;
    // Aliasing adds a mirror image to every coefficient but the last, which would make slow decay look fast.
    const tail = last + mass[count - 1];
    const decay =
      count < 5 ? UNKNOWN_DECAY : Math.min(tail / (mass[count - 3] + mass[count - 4]), SLOWEST_DECAY);
    return (2 * last * decay) / (1 - decay);
  });
}
