// A row cannot see the others in its batch, so both passes use running averages in place of the batch's.
// With y standardised and g = dLoss/dy, batch normalisation sends back g - E[g] - y E[g y] (Ioffe and Szegedy, 2015).
// Adding -E[g] y - E[g y] y² / 2 to the loss, with the two means held fixed, sends back the same.
import { add, div, mul, square, sub, sum, type Expr } from '@kolmo/kernel';
import type { BoundLayer } from './layers.js';
import { filled, type Declare } from './tensor.js';

export const NORM_EPSILON = 1e-6;

/** One application of the layer in a loss. */
export interface NormUse {
  /** What the names of its tensors start with. */
  readonly scope: string;
  readonly standardised: Expr;
  /** The term to add to the loss. */
  readonly correction: Expr;
}

export function batchNormLayer(width: number, declare: Declare): BoundLayer {
  const [scale, shift] = [declare(filled('scale', width, 1)), declare(filled('shift', width, 0))];
  const [centre, deviation, slope, stretch] = (['mean', 'deviation', 'slope', 'stretch'] as const).map(
    (name) => declare({ ...filled(name, width, name === 'deviation' ? 1 : 0), role: 'statistic' }),
  );
  return {
    width,
    apply(x, step, training) {
      const y = mul(sub(x, centre(step)), div(1, deviation(step)));
      training?.norms.push({
        scope: centre().name!.slice(0, -'mean'.length),
        standardised: y,
        correction: sum(sub(mul(-0.5, stretch(), square(y)), mul(slope(), y))),
      });
      return add(mul(y, scale(step)), shift(step));
    },
  };
}

/** Moves one layer's running averages `share` of the way to those of a step, whose sums are over `rows`. */
export function updateStatistics(
  scope: string,
  tensors: Readonly<Record<string, Float64Array>>,
  sums: Readonly<Record<string, Float64Array>>,
  rows: number,
  share: number,
): void {
  const [scale, centre, deviation, slope, stretch] = ['scale', 'mean', 'deviation', 'slope', 'stretch'].map(
    (name) => tensors[scope + name],
  );
  const [byScale, byShift, first, second] = ['scale', 'shift', 'mean', 'deviation'].map(
    (name) => sums[scope + name],
  );
  for (let i = 0; i < scale.length; i++) {
    const [offset, old] = [first[i] / rows, deviation[i]];
    const variance = Math.max(second[i] / rows - offset ** 2, 0) * old ** 2;
    centre[i] += share * offset * old;
    deviation[i] = Math.sqrt(old ** 2 + share * (variance + NORM_EPSILON - old ** 2));
    slope[i] += share * ((scale[i] * byShift[i]) / rows - slope[i]);
    stretch[i] += share * ((scale[i] * byScale[i]) / rows - stretch[i]);
  }
}
