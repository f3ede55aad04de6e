// Values for every regime at once: a vector, or a plain number where there is one regime.
import { constant, gather, iota, toInt, toReal, type Expr } from '@kolmo/kernel';
import type { DecisionProblem } from './problem.js';

export const everyRegime = ({ regimes }: DecisionProblem): Expr =>
  regimes > 1 ? toReal(iota(regimes)) : constant(0);

export const inRegime = (values: Expr, regime: Expr): Expr =>
  values.length ? gather(values, toInt(regime)) : values;
