// A geometric average is lognormal, and so is its ratio to the final price (Kemna and Vorst, 1990).
import { add, exp, log, mul, parameter, sqrt, square, sub, type Expr } from '@kolmo/kernel';
import { dividendYieldOf, instantaneousForward, type Rate } from '@kolmo/market';
import { gaussLegendre, mean } from '@kolmo/math';
import { type Asian, averagingOf, varianceTimeOf } from '../../products/asian.js';
import { signOf } from '../../products/terms.js';
import { blackFormula } from '../formulas.js';
import { aging, agingValues, discount, type ExoticFormula, forward, integralOf } from './formula.js';
import { type Setting, symbols } from './formula.js';

/** The mean of a curve's integral over the fixings, and its speed as they draw nearer. */
function meanIntegral(
  curve: Rate,
  fixings: readonly number[] | 'continuous',
  expiry: number,
): [number, number] {
  if (fixings !== 'continuous') {
    const speeds = fixings.map((time) => time && -instantaneousForward(curve, time, 'before'));
    return [mean(fixings.map((time) => integralOf(curve, time))), mean(speeds)];
  }
  // Between its nodes the integral is a polynomial of degree 4 at most, so three points are exact.
  const ends = [...(typeof curve === 'number' ? [] : curve.times.filter((time) => time < expiry)), expiry];
  const pieces = ends.map((end, i) => {
    const { nodes, weights } = gaussLegendre(3, ends[i - 1] ?? 0, end);
    return nodes.reduce((total, time, k) => total + weights[k] * integralOf(curve, time), 0);
  });
  return [pieces.reduce((a, b) => a + b) / expiry, -integralOf(curve, expiry) / expiry];
}

export function geometricAsianFormula(product: Asian, { market }: Setting): ExoticFormula | undefined {
  const { expiry, right, strike = 0 } = product;
  const isFloating = strike === 'floating';
  if (product.average !== 'geometric' || (!isFloating && strike <= 0)) return undefined;
  const averaging = averagingOf(product);
  const { pastWeight, pastMean } = averaging;
  const fixings = averaging.fixings.length > 0 ? averaging.fixings : [expiry];
  const weight = 1 - pastWeight;
  const weighted = (curve: Rate): number[] => meanIntegral(curve, fixings, expiry).map((x) => weight * x);
  const [[time, timeSpeed], rate, income] = [1, market.rate, dividendYieldOf(market)].map(weighted);
  const varianceTime = weight ** 2 * (fixings === 'continuous' ? expiry / 3 : varianceTimeOf(fixings));
  const ratioTime = Math.max(expiry - 2 * time + varianceTime, 0);

  function price(): Expr {
    const variance = square(symbols.volatility());
    const shift = sub(symbols.rateShift(), symbols.yieldShift());
    const average = exp(
      add(
        parameter('past'),
        mul(parameter('weight'), log(symbols.spot())),
        aging('carry'),
        mul(sub(shift, mul(0.5, variance)), aging('time')),
        mul(0.5, variance, aging('variance time')),
      ),
    );
    const terms = isFloating
      ? { forward: forward(), strike: average }
      : { forward: average, strike: parameter('strike') };
    const deviation = mul(symbols.volatility(), sqrt(aging(isFloating ? 'ratio time' : 'variance time')));
    return mul(discount(), blackFormula({ sign: parameter('sign'), ...terms, deviation }));
  }

  return {
    key: `geometric asian ${isFloating}`,
    values: {
      sign: signOf(right),
      strike: isFloating ? 0 : strike,
      past: pastWeight * pastMean,
      weight,
      ...agingValues('carry', rate[0] - income[0], rate[1] - income[1]),
      ...agingValues('time', time, timeSpeed),
      ...agingValues('variance time', varianceTime, -(timeSpeed ** 2)),
      ...agingValues('ratio time', ratioTime, -((1 + timeSpeed) ** 2)),
    },
    price,
  };
}
