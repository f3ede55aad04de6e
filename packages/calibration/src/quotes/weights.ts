import { InputError } from '@kolmo/kernel';
import { quote } from '@kolmo/kernel/messages';

/** Each squared residual counts by its weight: one number per given quote, or one over the squared spread. */
export type Weights = 'equal' | 'spread' | ArrayLike<number>;

export function checkWeights(weights: ArrayLike<number>, count: number): void {
  const place = { field: 'weights' };
  if (weights.length !== count) {
    throw new InputError(
      `weights must have one entry for each of the ${count} quotes, got ${weights.length}.`,
      place,
    );
  }
  const bad = Array.from(weights).findIndex((weight) => !(Number.isFinite(weight) && weight >= 0));
  if (bad >= 0)
    throw new InputError(`weights[${bad}] must be a number from 0 up, got ${quote(weights[bad])}.`, place);
}
