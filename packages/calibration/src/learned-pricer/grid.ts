// A surrogate with an output for each node of a grid of expiries and strikes (Horvath, Muguruza and Tomas, 2021).
// Quotes are interpolated in it by cubics, in the strike and then in the logarithm of the expiry.
import type { MultiPredictor } from '@kolmo/surrogates';
import { timesSchema } from '@kolmo/sde/engine';
import * as z from 'zod';
import type { OptionModel } from '../model.js';
import { Stencils } from '../models/stencils.js';

/** Its nodes run through the strikes of the first expiry, then those of the next. */
export interface Grid {
  readonly expiries: readonly number[];
  /** ln(K / F) over √T. */
  readonly scaledStrikes: readonly number[];
}

export const gridSchema = z.strictObject({
  expiries: timesSchema.refine(([first]) => first > 0, 'must be above 0'),
  scaledStrikes: z
    .array(z.number())
    .min(1)
    .refine((strikes) => strikes.every((k, at) => at === 0 || k > strikes[at - 1]), 'must rise'),
});

export const nodesOf = ({ expiries, scaledStrikes }: Grid): { expiry: number; logStrike: number }[] =>
  expiries.flatMap((expiry) => scaledStrikes.map((k) => ({ expiry, logStrike: k * Math.sqrt(expiry) })));

/** `names` are the model's parameters. */
export function gridPricer(
  surrogate: MultiPredictor,
  { expiries, scaledStrikes }: Grid,
  names: readonly string[],
): OptionModel['pricer'] {
  const positions = surrogate.inputs.map((name) => names.indexOf(name));
  const logExpiries = expiries.map(Math.log);
  return ({ expiry, logStrike }) => {
    const [across, along] = [new Stencils(expiry.length), new Stencils(expiry.length)];
    expiry.forEach((time, i) => {
      across.place(i, scaledStrikes, logStrike[i] / Math.sqrt(time));
      along.place(i, logExpiries, Math.log(time));
    });
    const byExpiry = new Float64Array(expiries.length);
    const atQuotes = (grid: Float64Array): Float64Array =>
      expiry.map((_, i) => {
        for (let k = along.first[i]; k < along.first[i] + along.count[i]; k++)
          byExpiry[k] = across.valueAt(i, grid, k * scaledStrikes.length);
        return along.valueAt(i, byExpiry);
      });
    return (x, wantsSlopes) => {
      const point = positions.map((j) => x[j]);
      if (!surrogate.contains(point)) return { values: expiry.map(() => NaN) };
      const grid = surrogate.values(point);
      if (!wantsSlopes) return { values: atQuotes(grid) };
      const [jacobian, slopes] = [surrogate.jacobian(point), new Float64Array(x.length * expiry.length)];
      positions.forEach((j, k) =>
        slopes.set(atQuotes(grid.map((_, node) => jacobian[node * point.length + k])), j * expiry.length),
      );
      return { values: atQuotes(grid), slopes };
    };
  };
}
