import { InputError } from '@kolmo/kernel/errors';

/** Training met a number that is not finite. A solver catches it to name the cause in its own terms. */
export class NotFiniteError extends InputError {}

/** The position of the first value that is not a finite number, or -1. `findIndex` takes many times as long. */
export function firstNotFinite(values: ArrayLike<number>): number {
  for (let k = 0; k < values.length; k++) if (!Number.isFinite(values[k])) return k;
  return -1;
}
