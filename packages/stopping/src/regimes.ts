// Values for every regime at once: a vector, or a plain number where there is one regime.
import {
  add,
  constant,
  floor,
  min,
  mul,
  sub,
  gather,
  InputError,
  iota,
  toInt,
  toReal,
  type Expr,
} from '@kolmo/kernel';
import type { DecisionProblem } from './problem.js';

/** Of rights or periods. Those beyond a problem's dates cost nothing, but so many are a mistake. */
export const MOST_COUNT = 1_000_000;

export const everyRegime = ({ regimes }: DecisionProblem): Expr =>
  regimes > 1 ? toReal(iota(regimes)) : constant(0);

export const inRegime = (values: Expr, regime: Expr): Expr =>
  values.length ? gather(values, toInt(regime)) : values;

/** Extends a value in whole regimes to those between them, where they are graded. */
export function between(
  { regimes, isGraded }: Pick<DecisionProblem, 'regimes' | 'isGraded'>,
  valueIn: (regime: Expr) => Expr,
): (regime: Expr) => Expr {
  if (!isGraded) return valueIn;
  return (regime) => {
    const below = min(floor(regime), regimes - 2);
    const low = valueIn(below);
    return add(low, mul(sub(regime, below), sub(valueIn(add(below, 1)), low)));
  };
}

export const MOST_REGIMES = 2048;

/** `cause` is what sets their number, as the start of a sentence. */
export function checkRegimes(count: number, field: string, cause: string): void {
  if (count <= MOST_REGIMES) return;
  throw new InputError(`${cause} must be at most ${MOST_REGIMES}, got ${count}.`, { field });
}
