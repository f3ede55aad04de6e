import { refuse } from '@kolmo/kernel/errors';
import { positiveNumber } from '@kolmo/kernel/settings';

/** The learning rate at a step, counted from 0, of so many. */
export type Schedule = (step: number, steps: number) => number;

/** Rises to `peak` over the `warmup` share of the steps, then falls to `end` along half a cosine. */
export function cosine(
  peak: number,
  { end = peak / 1000, warmup = 0.02 }: { end?: number; warmup?: number } = {},
): Schedule {
  positiveNumber('peak', peak);
  if (!(warmup >= 0 && warmup < 1)) refuse('warmup', `is a share of the steps, below 1, got ${warmup}`);
  return (step, steps) => {
    const rising = Math.floor(warmup * steps);
    if (step < rising) return (peak * (step + 1)) / rising;
    return end + ((peak - end) * (1 + Math.cos((Math.PI * (step - rising)) / (steps - rising)))) / 2;
  };
}

/** Falls by the same factor at every step. */
export function exponential(from: number, to: number): Schedule {
  const ratio = positiveNumber('to', to) / positiveNumber('from', from);
  return (step, steps) => from * ratio ** (step / Math.max(steps - 1, 1));
}

/** Each rate holds from its step on: `piecewise({ 0: 1e-3, 5000: 1e-4 })`. */
export function piecewise(rates: Readonly<Record<number, number>>): Schedule {
  positiveNumber('The rate at step 0', rates[0]);
  const starts = Object.keys(rates).map(Number);
  return (step) => rates[starts.findLast((start) => start <= step)!];
}
