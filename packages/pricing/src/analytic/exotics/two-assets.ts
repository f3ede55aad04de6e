// Options on two assets. Given the second one's final price the first is still lognormal, which leaves an
// integral of Black's formula over one normal variable.
import {
  abs,
  add,
  div,
  exp,
  gt,
  log,
  math,
  max,
  mul,
  neg,
  normalPdf,
  parameter,
  select,
  sqrt,
} from '@kolmo/kernel';
import { square, stopGradient, sub, type Expr } from '@kolmo/kernel';
import { forward as forwardPrice } from '@kolmo/market';
import { type Rainbow, weightsOf } from '../../products/rainbow.js';
import { signOf } from '../../products/terms.js';
import { blackFormula } from '../formulas.js';
import { deviation, discount, type ExoticFormula, forward, onRow, type Setting, symbols } from './formula.js';
import { conditionalNodes } from './panels.js';

/** Below the first an option is too like its kinked payoff to give a gamma. Above the second, prices overflow. */
const DEVIATIONS = { least: 1e-5, most: 10 };

/** The forward of what the option holds of an asset. */
const holding = (asset: number): Expr => mul(parameter(`units ${asset}`), forward(asset));

/** Margrabe (1978). The second holding is negative. */
function exchange(): Expr {
  const [s1, s2] = [deviation(0), deviation(1)];
  const ratio = math`sqrt((${s1} - ${s2})^2 + 2 * (1 - ${symbols.correlation()}) * ${s1} * ${s2})`;
  return blackFormula({
    sign: parameter('sign'),
    forward: holding(0),
    strike: neg(holding(1)),
    deviation: ratio,
  });
}

/** The payoff's expectation, given an option on the first holding and the second's final value. */
type Given = (option: (strike: Expr) => Expr, second: Expr, sign: Expr, strike: Expr) => Expr;

/** The further in the money of the second holding and the strike. */
const beyond = (second: Expr, sign: Expr, strike: Expr): Expr =>
  mul(sign, max(mul(sign, second), mul(sign, strike)));

const GIVEN = {
  sum: (option, second, _, strike) => option(sub(strike, second)),
  /** A call on the best or a put on the worst. */
  either(option, second, sign, strike) {
    const level = beyond(second, sign, strike);
    return add(mul(sign, sub(level, strike)), option(level));
  },
  both: (option, second, sign, strike) => sub(option(strike), option(beyond(second, sign, strike))),
} satisfies Record<string, Given>;

function integrand(given: Given, followsKink: boolean): Expr {
  const [sign, strike, rho, s2] = [
    parameter('sign'),
    parameter('strike'),
    symbols.correlation(),
    deviation(1),
  ];
  // Nodes that move with the kink keep it between two panels, without which gamma would miss it.
  const kink = add(div(log(div(strike, holding(1))), s2), mul(0.5, s2));
  const z = followsKink ? add(onRow('nodes'), sub(kink, stopGradient(kink))) : onRow('nodes');
  const moved = (asset: number, s: Expr): Expr => mul(holding(asset), exp(mul(s, sub(z, mul(0.5, s)))));
  const first = moved(0, mul(rho, deviation(0)));
  const left = mul(deviation(0), sqrt(sub(1, square(rho))));
  const option = (level: Expr): Expr =>
    select(
      gt(level, 0),
      blackFormula({ sign, forward: first, strike: abs(level), deviation: left }),
      mul(max(sign, 0), sub(first, level)),
    );
  return mul(onRow('weights'), normalPdf(z), given(option, moved(1, s2), sign, strike));
}

export function twoAssetFormula(product: Rainbow, setting: Setting): ExoticFormula | undefined {
  const { type, expiry, initial = 1, notional = 1 } = product;
  const { market, volatilities, correlation } = setting;
  const isSum = type === 'basket' || type === 'spread';
  const weights = weightsOf(product) ?? (isSum ? [0.5, 0.5] : [1, 1]);
  const levels = typeof initial === 'number' ? [initial, initial] : initial;
  if (weights.length !== 2 || levels.length !== 2 || weights[0] === 0) return undefined;
  // A call on a sum is a put on its negative, so the first holding can be made positive.
  const flip = Math.sign(weights[0]);
  const [sign, strike] = [flip * signOf(product.right), flip * (product.strike ?? 0)];
  const units = weights.map((weight, asset) => (flip * weight) / levels[asset]);
  const values = { sign, strike, notional, 'units 0': units[0], 'units 1': units[1] };
  const paid = (amount: Expr): Expr => mul(parameter('notional'), discount(), amount);
  if (strike === 0 && units[1] < 0) return { key: 'exchange', values, price: () => paid(exchange()) };

  const [s1, s2] = volatilities.map((volatility) => volatility * Math.sqrt(expiry));
  const [slope, left] = [correlation * s1, s1 * Math.sqrt(1 - correlation ** 2)];
  if (Math.min(left, s2) < DEVIATIONS.least || Math.max(s1, s2) > DEVIATIONS.most) return undefined;
  const scale = units[1] * forwardPrice(market, expiry, 1) * Math.exp(-0.5 * s2 ** 2);
  const kink = isSum ? NaN : Math.log(strike / scale) / s2;
  const grid = conditionalNodes({
    logForward: Math.log(units[0] * forwardPrice(market, expiry, 0)) - 0.5 * slope ** 2,
    slope,
    deviation: left,
    strikes: isSum
      ? [{ fixed: strike, scale: -scale }]
      : [
          { fixed: strike, scale: 0 },
          { fixed: 0, scale },
        ],
    otherDeviation: s2,
    kink,
  });
  const kind = isSum ? 'sum' : (type === 'best-of') === sign > 0 ? 'either' : 'both';
  const followsKink = kink > grid.nodes[0] && kink < grid.nodes.at(-1)!;
  return {
    key: `two assets ${kind} ${followsKink}`,
    values: { ...values, ...grid },
    rows: grid.nodes.length,
    price: () => paid(integrand(GIVEN[kind], followsKink)),
  };
}
