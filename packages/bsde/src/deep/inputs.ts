// What a network sees of a time and a state. Beside the coordinates it gets a few pooled values, since dense layers
// are slow to learn a norm or a maximum of many inputs.
import { add, concat, div, exp, largest, log, matVec, max, mean, mul, neg, parameter } from '@kolmo/kernel';
import { sqrt, square, stopGradient, sub, type Expr, type Value } from '@kolmo/kernel';
import * as z from 'zod';

/** Two of time, the mean square, and three soft maxima and minima. */
export const POOLED = 9;
/** A solution knows the range of its inputs in each of this many spans of time. */
export const SPANS = 8;

const numbers = z.array(z.number());
/** Kernels take it as parameters, but for `ranges` and `typical`. */
export const scalingSchema = z.object({
  /** The paths' mean state at time 0 and at the horizon, and their deviations there. */
  first: numbers,
  last: numbers,
  widths: numbers,
  /** The pooled values' mean, and the matrix that decorrelates them. */
  means: numbers,
  whitening: numbers,
  /** Y is `level` plus `size` times the network. */
  level: z.number(),
  size: z.number(),
  /** The terminal value's deviation. */
  spread: z.number(),
  ranges: z.array(z.object({ low: numbers, high: numbers })).length(SPANS),
  /** Where one path ended. */
  typical: numbers,
});
export type Scaling = z.infer<typeof scalingSchema>;

export function scalingValues({
  ranges: _,
  typical: __,
  ...rest
}: Partial<Scaling>): Record<string, number | number[]> {
  return Object.fromEntries(Object.entries(rest).map(([name, value]) => [`deep.${name}`, value]));
}

export const spanOf = (share: number): number => Math.min(Math.floor(share * SPANS), SPANS - 1);

/** At `sharpness` and at twice and four times it. */
function softMaxima(values: Expr, sharpness: Expr): Expr[] {
  const top = stopGradient(largest(values));
  const weights = exp(mul(sharpness, sub(values, top)));
  return [weights, square(weights), square(square(weights))].map((powers, k) =>
    add(top, div(log(mean(powers)), mul(2 ** k, sharpness))),
  );
}

/** The pooled values, and then the standardised coordinates. */
export function rawInputs(t: Value, state: Expr): { pooled: Expr; standard: Expr } {
  const [first, last, widths] = ['first', 'last', 'widths'].map((name) =>
    parameter(`deep.${name}`, state.length),
  );
  const share = div(t, parameter('horizon'));
  const centre = add(first, mul(share, sub(last, first)));
  const standard = mul(sub(state, centre), div(1, widths));
  // A maximum compares coordinates in one unit, and diffusion blurs it by the root of the time that is left.
  const common = mul(sub(state, mean(centre)), div(1, mean(widths)));
  const blur = sqrt(add(max(sub(1, share), 0), 0.01));
  const extremes = [common, neg(common)].flatMap((values) => softMaxima(values, div(0.6, blur)));
  return { pooled: concat(share, blur, mean(square(standard)), ...extremes), standard };
}

export function networkInputs(t: Value, state: Expr): Expr[] {
  const { pooled, standard } = rawInputs(t, state);
  const centred = sub(pooled, parameter('deep.means', POOLED));
  return [matVec(parameter('deep.whitening', POOLED ** 2), centred), mul(standard, state.length ** -0.5)];
}
