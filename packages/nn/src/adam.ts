// Kingma and Ba's Adam, with Loshchilov and Hutter's decoupled weight decay.
import { refuse } from '@kolmo/kernel/errors';
import { quote } from '@kolmo/kernel/messages';
import { positiveNumber } from '@kolmo/kernel/settings';
import { DEFAULT_PREFIX } from './bind.js';
import { isTrained } from './objective.js';
import { boundsOf, type Layout } from './weights.js';

export interface AdamOptions {
  /** Default 0.9. */
  readonly beta1?: number;
  /** Default 0.999. */
  readonly beta2?: number;
  /** Default 1e-8. */
  readonly epsilon?: number;
  /** Each step shrinks the matrices by this times the learning rate. Default 0. */
  readonly weightDecay?: number;
  /** A longer gradient is scaled to this length. Default: none is. */
  readonly clip?: number;
}

export const ADAM_SETTINGS = ['beta1', 'beta2', 'epsilon', 'weightDecay', 'clip'] as const;

export interface AdamState {
  /** Steps taken. */
  step: number;
  readonly weights: Float64Array;
  /** Running means of the gradient and of its square. */
  readonly mean: Float64Array;
  readonly square: Float64Array;
}

type Sums = Readonly<Record<string, Float64Array>>;

/** Moves the state by gradients summed over `rows`. It returns false, and moves nothing, if they are not finite. */
export type AdamUpdate = (sums: Sums, rows: number, rate: number) => boolean;

function sumOfSquares(values: Float64Array): number {
  let [even, odd] = [0, 0];
  for (let i = 1; i < values.length; i += 2) {
    even += values[i - 1] * values[i - 1];
    odd += values[i] * values[i];
  }
  return even + odd + (values.length % 2) * values[values.length - 1] ** 2;
}

export function adam(layout: Layout, state: AdamState, options: AdamOptions): AdamUpdate {
  const { beta1 = 0.9, beta2 = 0.999, epsilon = 1e-8, weightDecay = 0, clip } = options;
  for (const [field, value] of Object.entries({ beta1, beta2 })) {
    if (!(value >= 0 && value < 1)) refuse(field, `must be at least 0 and below 1, got ${quote(value)}`);
  }
  positiveNumber('epsilon', epsilon);
  if (weightDecay !== 0) positiveNumber('weightDecay', weightDecay);
  const longest = clip === undefined ? Infinity : positiveNumber('clip', clip);
  const { weights, mean, square } = state;
  const slots = layout.slots.filter(isTrained);
  const names = slots.map(({ name }) => `${DEFAULT_PREFIX}.${name}`);
  const bounded = slots.filter((slot) => slot.lower || slot.upper);
  const { lower, upper } = boundsOf(bounded.length > 0 ? layout : { slots: [], size: 0 });

  const move = (
    gradient: Float64Array,
    offset: number,
    scale: number,
    size: number,
    floor: number,
    kept: number,
  ): void => {
    const [b1, b2, toMean, toSquare] = [beta1, beta2, (1 - beta1) * scale, (1 - beta2) * scale * scale];
    for (let k = 0, i = offset; k < gradient.length; k++, i++) {
      const g = gradient[k];
      const m = (mean[i] = b1 * mean[i] + toMean * g);
      const v = (square[i] = b2 * square[i] + toSquare * g * g);
      weights[i] = kept * weights[i] - (size * m) / (Math.sqrt(v) + floor);
    }
  };

  return (sums, rows, rate) => {
    const length = Math.sqrt(names.reduce((total, name) => total + sumOfSquares(sums[name]), 0)) / rows;
    if (!Number.isFinite(length)) return false;
    const scale = Math.min(1, longest / length) / rows;
    const count = ++state.step;
    // Both bias corrections are folded into the step's size and epsilon.
    const root = Math.sqrt(1 - beta2 ** count);
    slots.forEach((slot, k) => {
      const own = rate * slot.rate;
      const kept = slot.role === 'matrix' ? 1 - own * weightDecay : 1;
      move(sums[names[k]], slot.offset, scale, (own * root) / (1 - beta1 ** count), epsilon * root, kept);
    });
    for (const { offset, length: size } of bounded) {
      for (let i = offset; i < offset + size; i++)
        weights[i] = Math.min(Math.max(weights[i], lower[i]), upper[i]);
    }
    return true;
  };
}
