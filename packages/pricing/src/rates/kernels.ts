// The value of one row under each model, and its derivatives.
import {
  add,
  column,
  defineKernel,
  derivative,
  div,
  eq,
  exp,
  ge,
  gradient,
  gt,
  intParameter,
} from '@kolmo/kernel';
import { and, constant, max, mul, neg, parameter, select, sqrt, sub, sum } from '@kolmo/kernel';
import type { Expr, Kernel } from '@kolmo/kernel';
import { makesOwnCurve, modelParameter, ownDiscount, structureCache } from '@kolmo/sde/engine';
import { GaussianRate, type GaussianType } from '@kolmo/sde/engine';
import { bachelierFormula, blackFormula } from '../analytic/formulas.js';
import type { Order } from './boundary.js';
import { cirOption } from './cir-options.js';
import { oneFactorOption, twoFactorOption } from './gaussian-options.js';
import type { Quoting, RateModel } from './models.js';
import { exchangeFormulas, type ExchangeFormulas, paymentValue } from './rows.js';

/** All that a kernel depends on. */
export interface Shape {
  readonly type: RateModel['type'];
  /** As in `Group`. */
  readonly size: number;
  /** The model's parameters to differentiate by. Each is an output. */
  readonly parameters: readonly string[];
  /** The orders of the derivatives by a parallel shift of the curve. */
  readonly rho: boolean;
  readonly gamma: boolean;
  /** The most nodes of G2++'s quadrature. */
  readonly mostNodes: number;
  /** A fitted model's options are valued at the parameter `now`, where its factors are the parameters `x` and `y`. */
  readonly isLater?: boolean | undefined;
}

/** A shift of the whole curve. It is run at zero. */
export const CURVE_SHIFT = 'curveShift';
export const outputFor = (name: string): string => `by ${name}`;

/** NaN where a lognormal rate would have to be negative. */
function quotedOption(type: Quoting['type'], option: ExchangeFormulas): Expr {
  const { sign, strike } = option;
  const annuity = sum(option.accruals);
  const moneyness = div(sub(option.cash, sum(option.bond)), annuity);
  const deviation = mul(column('volatility'), sqrt(option.expiry));
  if (type === 'bachelier')
    return mul(annuity, bachelierFormula({ sign, forward: moneyness, strike: 0, deviation }));

  const shifted = add(strike, modelParameter('shift'));
  const forward = add(shifted, moneyness);
  const isPositive = and(gt(forward, 0), ge(shifted, 0));
  const payoff = max(mul(sign, moneyness), 0);
  const value = select(eq(shifted, 0), payoff, blackFormula({ sign, forward, strike: shifted, deviation }));
  return mul(annuity, select(isPositive, value, select(eq(option.expiry, 0), payoff, NaN)));
}

function modelDiscount({ type, isLater }: Shape, time: Expr): Expr {
  if (makesOwnCurve(type)) return ownDiscount(type, time);
  if (!isLater) return constant(1);
  const factors = { x: parameter('x'), y: parameter('y') };
  return exp(new GaussianRate(type as GaussianType).logBondOverForward(factors, parameter('now'), time));
}

function rowValue(shape: Shape, order: Order): Expr {
  const { type, size, rho, gamma, mostNodes } = shape;
  const discount = (time: Expr): Expr =>
    mul(modelDiscount(shape, time), rho || gamma ? exp(mul(neg(parameter(CURVE_SHIFT)), time)) : 1);
  if (size === 0) return paymentValue(discount);
  const option = exchangeFormulas(size, discount);
  switch (type) {
    case 'black':
    case 'bachelier':
      return quotedOption(type, option);
    case 'vasicek':
    case 'hull-white':
      return max(oneFactorOption(type, option, order), 0);
    case 'g2':
      return max(twoFactorOption(option, intParameter('nodeCount', { max: mostNodes }), order), 0);
    case 'cir-short-rate':
      return max(cirOption(option, order), 0);
  }
}

const kernels = /* @__PURE__ */ structureCache<Kernel<string, never>>();

export function kernelOf(shape: Shape): Kernel<string, never> {
  const { type, size, parameters, rho, gamma, mostNodes, isLater } = shape;
  return kernels(`${type} ${size} ${parameters.join()} ${rho} ${gamma} ${mostNodes} ${isLater}`, () => {
    const shift = parameter(CURVE_SHIFT);
    const inputs = Object.fromEntries(
      parameters.map((name) => [
        outputFor(name),
        name === 'volatility' ? column(name) : modelParameter(name),
      ]),
    );
    if (rho) inputs.rho = shift;
    const value = rowValue(shape, 1);
    const found = rho || parameters.length > 0 ? gradient(value, inputs) : { value, gradient: {} };
    const outputs: Record<string, Expr> = { price: found.value, ...found.gradient };
    if (gamma) outputs.gamma = derivative(derivative(rowValue(shape, 2), shift), shift);
    return defineKernel({ outputs });
  });
}
