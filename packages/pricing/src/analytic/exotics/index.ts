// Picks the closed form of an exotic product where it is exact, and runs it with its Greeks.
import { add, defineKernel, derivative, div, log, mul, normalCdf, parameter, run } from '@kolmo/kernel';
import type { Expr, Kernel, RunOptions } from '@kolmo/kernel';
import { assetCount, dividendsOf } from '@kolmo/market';
import type { BlackScholesModel } from '@kolmo/sde';
import { processOf, structureCache } from '@kolmo/sde/engine';
import type { ExactPrice, Trade } from '../../exact-methods.js';
import type { Greeks } from '../../greeks/names.js';
import { monteCarlo } from '../../monte-carlo/monte-carlo.js';
import type { AssetDigital, Product } from '../../products/index.js';
import { signOf } from '../../products/terms.js';
import { barrierFormula } from './barrier.js';
import { deviation, discount, type ExoticFormula, forward, type Setting } from './formula.js';
import { settingValues, symbols } from './formula.js';
import { geometricAsianFormula } from './geometric-asian.js';
import { lookbackFormula } from './lookback.js';
import { twoAssetFormula } from './two-assets.js';

/** With less, the path is all but certain, and a simulation follows it better than a ratio to its deviation. */
export const LEAST_VOLATILITY = 1e-6;

function assetDigitalFormula({ right, strike }: AssetDigital): ExoticFormula | undefined {
  function price(): Expr {
    const d1 = add(div(log(div(forward(), parameter('strike'))), deviation()), mul(0.5, deviation()));
    return mul(discount(), forward(), normalCdf(mul(parameter('sign'), d1)));
  }
  return strike > 0 ? { key: 'asset digital', values: { sign: signOf(right), strike }, price } : undefined;
}

export function formulaFor(product: Product, setting: Setting): ExoticFormula | undefined {
  const assets = assetCount(setting.market);
  const { type } = product;
  if (type === 'basket' || type === 'spread' || type === 'best-of' || type === 'worst-of') {
    return assets === 2 ? twoAssetFormula(product, setting) : undefined;
  }
  if (assets !== 1) return undefined;
  if (type === 'asset-digital') return assetDigitalFormula(product);
  if (type === 'asian') return geometricAsianFormula(product, setting);
  if (type === 'barrier') return barrierFormula(product, setting);
  return type === 'lookback' ? lookbackFormula(product, setting) : undefined;
}

const kernels = /* @__PURE__ */ structureCache<Kernel<never, string>>();

function withDerivatives(price: Expr, assets: readonly number[]): Record<string, Expr> {
  const by = (symbol: Expr): Expr => derivative(price, symbol);
  const perAsset = assets.map((asset) => {
    const delta = by(symbols.spot(asset));
    return {
      [`delta ${asset}`]: delta,
      [`gamma ${asset}`]: derivative(delta, symbols.spot(asset)),
      [`vega ${asset}`]: by(symbols.volatility(asset)),
      [`dividendYield ${asset}`]: by(symbols.yieldShift(asset)),
    };
  });
  const [theta, rho, correlation] = [symbols.elapsed(), symbols.rateShift(), symbols.correlation()].map(by);
  return Object.assign({ price, theta, rho, correlation }, ...perAsset);
}

function greeksOf(
  read: (name: string) => number,
  model: BlackScholesModel,
  assets: readonly number[],
): Greeks {
  const [delta, gamma, vega, dividendYield] = ['delta', 'gamma', 'vega', 'dividendYield'].map((name) =>
    assets.length > 1 ? assets.map((asset) => read(`${name} ${asset}`)) : read(`${name} 0`),
  );
  const slope = read('correlation');
  const correlation =
    typeof model.correlation === 'number'
      ? slope
      : assets.map((i) => assets.map((j) => (i === j ? 0 : slope)));
  const parameters = {
    volatility: vega,
    ...(assets.length > 1 && model.correlation !== undefined && { correlation }),
  };
  return { delta, gamma, vega, theta: read('theta'), rho: read('rho'), dividendYield, parameters };
}

/** Gives nothing for a trade that has no exact formula. */
export function exoticClosedForm(
  trade: Trade,
): ((greeks: boolean, options: RunOptions) => Promise<ExactPrice>) | undefined {
  const { model, market, product } = trade;
  if (model.type !== 'black-scholes' || assetCount(market) > 2) return undefined;
  const assets = Array.from({ length: assetCount(market) }, (_, asset) => asset);
  const volatilities =
    typeof model.volatility === 'number' ? assets.map(() => model.volatility as number) : model.volatility;
  const isLognormal = assets.every(
    (asset) =>
      volatilities[asset] >= LEAST_VOLATILITY && dividendsOf(market, product.expiry, asset).length === 0,
  );
  if (!isLognormal || volatilities.length !== assets.length) return undefined;
  const correlation = typeof model.correlation === 'object' ? model.correlation[1]?.[0] : model.correlation;
  const setting = { market, volatilities, correlation: correlation ?? 0 };
  const { dividends: _, ...withoutDividends } = market;
  // At expiry nothing is random, so the one possible path gives the payoff.
  const expired = product.expiry === 0;
  const formula = formulaFor(expired ? { ...product, expiry: 1 } : product, setting);
  if (!formula) return undefined;

  return async (greeks, options) => {
    if (expired) {
      const found = await monteCarlo({ model, market: withoutDividends, product, greeks, ...options });
      return { price: found.price, greeks: found.greeks, runtime: found.runtime };
    }
    // This refuses a matrix that is not one of correlations.
    if (typeof model.correlation === 'object') processOf({ model, market: withoutDividends });
    const kernel = kernels(`${formula.key} ${greeks}`, () => {
      const price = formula.price();
      return defineKernel({ sums: greeks ? withDerivatives(price, assets) : { price } });
    });
    const parameters = { ...settingValues(setting, product.expiry), ...formula.values };
    const { sums, runtime } = await run(kernel, { rows: formula.rows ?? 1, parameters }, options);
    const read = (name: string): number => sums[name][0];
    return { price: read('price'), greeks: greeks ? greeksOf(read, model, assets) : undefined, runtime };
  };
}
