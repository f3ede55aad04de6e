// Values for every regime at once: a vector, or a plain number where there is one regime.
import { constant, gather, InputError, iota, toInt, toReal, type Expr } from '@kolmo/kernel';
import type { DecisionProblem } from './problem.js';

export const everyRegime = ({ regimes }: DecisionProblem): Expr =>
  regimes > 1 ? toReal(iota(regimes)) : constant(0);

export const inRegime = (values: Expr, regime: Expr): Expr =>
  values.length ? gather(values, toInt(regime)) : values;

export const MOST_REGIMES = 2048;

/** `cause` is what sets their number, as the start of a sentence. */
export function checkRegimes(count: number, field: string, cause: string): void {
  if (count <= MOST_REGIMES) return;
  throw new InputError(`${cause} must be at most ${MOST_REGIMES}, got ${count}.`, { field });
}
