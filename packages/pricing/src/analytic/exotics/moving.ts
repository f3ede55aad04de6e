// A trade's closed form with its market left open, so that one kernel can value many trades in many scenarios.
import { add, and, constant, div, type Expr, ge, gt, log, mul, normalCdf, parameter } from '@kolmo/kernel';
import { rewrite, select, sub, toReal, type Value } from '@kolmo/kernel';
import { assetCount, dividendsOf } from '@kolmo/market';
import { blackScholesTerms, type Trade } from '../../exact-methods.js';
import { type Barrier, sideOf } from '../../products/barrier.js';
import { signOf } from '../../products/terms.js';
import { blackFormula } from '../formulas.js';
import { barrierFormula } from './barrier.js';
import { deviation, discount, type ExoticFormula, forward, type Setting } from './formula.js';
import { settingValues, symbols } from './formula.js';
import { formulaFor, LEAST_VOLATILITY } from './index.js';

export interface MovingFormula {
  /** Those with one key have the same formula, whatever their terms. */
  readonly key: string;
  readonly terms: Readonly<Record<string, number>>;
  /** Of `spot`, `volatility`, `rateShift`, `yieldShift` and the terms. It is NaN where the formula does not hold. */
  price(names: Readonly<Record<string, Value>>): Expr;
}

function plainFormula({
  right,
  strike,
  cash,
}: NonNullable<ReturnType<typeof blackScholesTerms>>): ExoticFormula {
  function price(): Expr {
    const option = {
      sign: parameter('sign'),
      forward: forward(),
      strike: parameter('strike'),
      deviation: deviation(),
    };
    if (cash === undefined) return mul(discount(), blackFormula(option));
    const d2 = add(div(log(div(option.forward, option.strike)), deviation()), mul(-0.5, deviation()));
    return mul(discount(), parameter('cash'), normalCdf(mul(option.sign, d2)));
  }
  return {
    key: `plain ${cash === undefined}`,
    values: { sign: signOf(right), strike, cash: cash ?? 0 },
    price,
  };
}

/** A spot that has moved to the barrier or beyond is a hit. */
function eitherSide(product: Barrier, setting: Setting): ExoticFormula | undefined {
  const at = (spot: number): ExoticFormula | undefined =>
    barrierFormula(product, { ...setting, market: { ...setting.market, spot } });
  const [clear, hit] = [at(product.barrier * (1 + sideOf(product) / 2)), at(product.barrier)];
  if (!clear || !hit || product.touched) return clear;
  const isClear = (): Expr => gt(mul(parameter('side'), sub(symbols.spot(), parameter('barrier'))), 0);
  return { ...clear, price: () => select(isClear(), clear.price(), hit.price()) };
}

/** Gives nothing unless the trade is on one asset and has a formula that holds at every spot. */
export function movingFormula(trade: Trade): MovingFormula | undefined {
  const { model, market, product } = trade;
  if (model.type !== 'black-scholes' || assetCount(market) > 1) return undefined;
  const [volatility] = [model.volatility].flat();
  if (volatility < LEAST_VOLATILITY || dividendsOf(market, product.expiry).length > 0) return undefined;
  const setting = { market, volatilities: [volatility], correlation: 0 };
  const plain = blackScholesTerms(trade);
  if (product.expiry === 0 && !plain) return undefined;
  const formula = plain
    ? plainFormula(plain)
    : product.type === 'barrier'
      ? eitherSide(product, setting)
      : formulaFor(product, setting);
  if (!formula || formula.rows) return undefined;
  const terms = { ...settingValues(setting, product.expiry), ...formula.values };
  if (Object.values(terms).some((value) => typeof value !== 'number')) return undefined;

  return {
    key: formula.key,
    terms: terms as Record<string, number>,
    price(names) {
      const moved: Record<string, Value> = {
        ...names,
        [symbols.spot().name!]: names.spot,
        [symbols.volatility().name!]: names.volatility,
        [symbols.rateShift().name!]: names.rateShift,
        [symbols.yieldShift().name!]: names.yieldShift,
        [symbols.elapsed().name!]: constant(0),
      };
      const [value] = rewrite([formula.price()], (node) =>
        node.op === 'parameter' ? toReal(moved[node.name!]) : node,
      );
      return select(and(gt(names.spot, 0), ge(names.volatility, LEAST_VOLATILITY)), value, NaN);
    },
  };
}
