// The networks of one date, and their loss. Inputs and timing values are in units of their own size on that date.
import { add, column, div, gather, gt, mul, parameter, select, slice, square, sub } from '@kolmo/kernel';
import type { Expr } from '@kolmo/kernel';
import { type Bound, defineObjective, mlp, type Network, type Objective, sigmoid, softplus } from '@kolmo/nn';

export interface Shape {
  readonly inputs: number;
  readonly hidden: readonly number[];
  /** The policy stops where the first input is above a network of the others. */
  readonly isBoundary: boolean;
}

export type Networks = Record<string, Network>;

/** The share of plain least squares in the loss. It makes the timing value right far from the boundary too. */
const EVERYWHERE = 0.3;
/** Keeps the timing value's sign from being lost in rounding, however far its slope falls. */
const LEAST_SLOPE = 1e-3;

export function networksOf({ inputs, hidden, isBoundary }: Shape, copies = 1): Networks {
  const shared = { hidden, activation: 'relu', outputGain: 0, copies } as const;
  const timing = mlp({ ...shared, inputs, outputs: 2 });
  if (!isBoundary) return { timing };
  const boundary = inputs > 1 ? { inputs: inputs - 1 } : { inputs, hidden: [] };
  return { timing, boundary: mlp({ ...shared, ...boundary }) };
}

/** What holding is worth less what stopping is. Rows with no choice have an output of their own. */
export function timingValue(
  { timing, boundary }: Bound<Networks>,
  x: Expr,
  hasChoice: Expr,
  date?: Expr,
): Expr {
  const outputs = timing(x, date);
  let own = gather(outputs, 0);
  if (boundary) {
    const level = boundary(x.length > 1 ? slice(x, 1, x.length - 1) : [1], date);
    own = mul(sub(level, gather(x, 0)), add(softplus(own), LEAST_SLOPE));
  }
  return select(hasChoice, own, gather(outputs, 1));
}

/**
 * Becker, Cheridito and Jentzen (2019) hold with probability p = sigmoid(f / width) and maximise the mean of p y,
 * where y is what holding earned over stopping on that path. Alone, that drives f to infinity, and a network that
 * starts from the next date's has no gradient left. So `width` times the entropy of p is added. The best f is then
 * the mean of y, whatever the width, and the gradient p (1 - p) (f - y) / width comes from rows near the boundary.
 */
export const objectiveOf = (shape: Shape): Objective<Networks> =>
  defineObjective({
    parts: networksOf(shape),
    loss(networks) {
      const [hasChoice, earned, width] = [gt(column('hasChoice'), 0), column('earned'), parameter('width')];
      const fitted = timingValue(networks, column('inputs', shape.inputs), hasChoice);
      const [odds, error] = [div(fitted, width), sub(fitted, earned)];
      const regret = sub(mul(sigmoid(odds), error), mul(width, softplus(odds)));
      return add(select(hasChoice, regret, 0), mul(EVERYWHERE / 2, square(error)));
    },
  });
