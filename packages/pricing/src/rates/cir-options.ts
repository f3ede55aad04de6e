import {
  concat,
  div,
  exp,
  formula,
  gt,
  largest,
  max,
  mul,
  neg,
  select,
  stack,
  stopGradient,
} from '@kolmo/kernel';
import { sub, sum, type Expr } from '@kolmo/kernel';
import { cirBond, cirLogBond, cirParameters, decayedTime } from '@kolmo/sde/engine';
import { exerciseBoundary, type Order } from './boundary.js';
import { noncentralChiSquareCdf } from './chi-square.js';
import type { ExchangeFormulas } from './rows.js';

/** A rate whose variance is below this share of its squared mean counts as certain. */
const CERTAIN = 1e-14;

/**
 * Jamshidian's decomposition under CIR. In units of any one payment, the rate at expiry is a multiple of a
 * noncentral chi-square variable, which gives the probability of exercise.
 */
export function cirOption({ sign, expiry, start, cash, times, bond }: ExchangeFormulas, order: Order): Expr {
  const parameters = cirParameters();
  const { r0, gamma } = parameters;
  /** A payment's value at expiry, over its value today, is `growth` times exp(-loading r). */
  const atExpiry = (time: Expr): { growth: Expr; loading: Expr } => {
    const { constant, loading } = cirBond(sub(time, expiry));
    return { growth: exp(sub(neg(constant), cirLogBond(r0, time))), loading };
  };
  const [first, later] = [atExpiry(start), atExpiry(times)];
  const scale = stopGradient(max(largest(later.loading), 1e-6));
  const exposure = {
    cash: mul(cash, first.growth),
    weights: mul(bond, later.growth),
    loadings: div(sub(later.loading, first.loading), scale),
    offsets: 0,
  };
  const boundary = div(exerciseBoundary(exposure, order), scale);

  const known = { ...parameters, b: decayedTime(gamma, expiry), e: exp(neg(mul(gamma, expiry))), boundary };
  const loading = concat(stack([first.loading]), later.loading);
  const scope = {
    ...known,
    d: formula('2 * e + b * (kappa + gamma + sigma^2 * loading)', { ...known, loading }),
  };
  const below = noncentralChiSquareCdf(
    formula('2 * boundary * d / (sigma^2 * b)', scope),
    formula('4 * kappa * theta / sigma^2', scope),
    formula('8 * e * r0 / (sigma^2 * b * d)', scope),
  );
  const flows = concat(stack([cash]), neg(bond));
  const value = sum(mul(flows, select(gt(sign, 0), sub(1, below), below), sign));
  const isRandom = formula('sigma^2 * b > certain * (e * r0 + kappa * theta * b)', {
    ...known,
    certain: CERTAIN,
  });
  return select(isRandom, value, mul(sign, sum(flows)));
}
