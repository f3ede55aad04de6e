// The market's rates inside a kernel. The parameters `rate` and `dividendYield` hold flat rates, or a shift
// of zero on top of a curve, so their derivatives are parallel sensitivities either way.
import { add, exp, InputError, iota, lookup, mul, neg, parameter, type Expr } from '@kolmo/kernel';
import {
  assetCount,
  discountFactor,
  dividendYieldOf,
  forwardRate,
  type Market,
  type Rate,
} from '@kolmo/market';
import type { Snapshot } from './dynamics.js';
import { observedDates, stepCount, stepsOf, type TimeGrid } from './grid.js';
import { LIMITS } from './limits.js';
import { perAsset } from './system.js';

export interface Rates {
  readonly key: string;
  readonly flat: boolean;
  /** The forward rates over the step with this number. */
  at(step: Expr): { rate: Expr; dividendYield: Expr };
  /** Today's value, on this path, of 1 paid on one of the grid's dates, or else on its last. */
  discountTo(snapshot: Snapshot, date?: { readonly index: Expr; readonly time: Expr }): Expr;
  values(grid: TimeGrid): Record<string, number | ArrayLike<number>>;
}

const isFlat = (rate: Rate): rate is number => typeof rate === 'number';

function forwardTable(rates: readonly Rate[], grid: TimeGrid): Float64Array {
  const size = stepCount(grid) * rates.length;
  if (size > LIMITS.storedValues / 10) {
    const message = `With yield curves, steps times assets must be at most ${LIMITS.storedValues / 10}, got ${size}.`;
    throw new InputError(message, { field: 'steps' });
  }
  const table = new Float64Array(size);
  let position = 0;
  for (const [start, end] of stepsOf(grid)) {
    for (const rate of rates) table[position++] = forwardRate(rate, start, end);
  }
  return table;
}

export function ratesOf(market: Market): Rates {
  const assets = assetCount(market);
  const yields = Array.from({ length: assets }, (_, asset) => dividendYieldOf(market, asset));
  const [flatRate, flatYields] = [isFlat(market.rate), yields.every(isFlat)];
  const [rate, dividendYield] = [parameter('rate'), perAsset('dividendYield', assets)];
  return {
    key: `${flatRate} ${flatYields}`,
    flat: flatRate && flatYields,
    at: (step) => ({
      rate: flatRate ? rate : add(rate, lookup('rateCurve', step)),
      dividendYield: flatYields
        ? dividendYield
        : add(dividendYield, lookup('yieldCurves', assets > 1 ? add(mul(step, assets), iota(assets)) : step)),
    }),
    discountTo({ discount }, date) {
      if (discount) return discount;
      const onCurve = date ? lookup('curveDiscounts', date.index) : parameter('curveDiscount');
      return mul(flatRate ? 1 : onCurve, exp(neg(mul(rate, date?.time ?? parameter('horizon')))));
    },
    values(grid) {
      const horizon = grid.dates[grid.dates.length - 1];
      const flatParts = yields.map((value) => (flatYields ? (value as number) : 0));
      return {
        horizon,
        rate: isFlat(market.rate) ? market.rate : 0,
        dividendYield: assets > 1 ? flatParts : flatParts[0],
        ...(!flatRate && {
          rateCurve: forwardTable([market.rate], grid),
          curveDiscounts: observedDates(grid).map((date) => discountFactor(market, date)),
          curveDiscount: discountFactor(market, horizon),
        }),
        ...(!flatYields && { yieldCurves: forwardTable(yields, grid) }),
      };
    },
  };
}
