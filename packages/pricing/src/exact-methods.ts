// The prices that need no simulation, behind one signature.
import { InputError, type RunOptions, type Runtime } from '@kolmo/kernel';
import { assetCount, dividendsOf, type Market, type Right } from '@kolmo/market';
import type { Model } from '@kolmo/sde';
import { exoticClosedForm } from './analytic/exotics/index.js';
import { hasCharacteristic } from './analytic/fourier-models.js';
import { type FourierMethod, fourierPrices } from './analytic/index.js';
import { powerModelPrice } from './analytic/power-models.js';
import { integralEquationMethod } from './early-exercise/methods.js';
import { type EuropeanOnCurves, europeansOnCurves } from './flat-options.js';
import type { Greeks } from './greeks/names.js';
import type { Product } from './products/index.js';

export interface Trade {
  readonly model: Model;
  readonly market: Market;
  readonly product: Product;
}

export interface ExactPrice {
  readonly price: number;
  /** An estimate of the error of a numerical integral. */
  readonly error?: number;
  readonly greeks?: Greeks | undefined;
  readonly notes?: readonly string[];
  readonly runtime: Runtime;
  /** The method that took over, if the chosen one found no solution. */
  readonly method?: 'finite-difference';
}

/** Gives nothing for a trade that the method cannot price. */
export type ExactMethod = (
  trade: Trade,
) => ((greeks: boolean, options: RunOptions) => Promise<ExactPrice>) | undefined;

interface Terms {
  readonly right: Right;
  readonly strike: number;
  readonly expiry: number;
  readonly cash?: number;
}

/** The terms of a call, put or digital on one asset. */
function plainTerms({ market, product }: Trade, lowestStrike = 0): Terms | undefined {
  if (assetCount(market) > 1 || (product.type !== 'european' && product.type !== 'digital')) return undefined;
  const { right, strike = 0, expiry } = product;
  if (!right || strike <= lowestStrike || dividendsOf(market, expiry).length > 0) return undefined;
  if (product.type === 'european') return { right, strike, expiry };
  const { cash = 1 } = product;
  return cash > 0 ? { right, strike, expiry, cash } : undefined;
}

/** The trade as the Black-Scholes formula takes it, if it does. */
export function blackScholesTerms(trade: Trade): EuropeanOnCurves | undefined {
  const { model, market } = trade;
  const terms = plainTerms(trade);
  if (!terms || model.type !== 'black-scholes') return undefined;
  const volatilities = typeof model.volatility === 'number' ? [model.volatility] : model.volatility;
  return volatilities.length === 1 ? { market, volatility: volatilities[0], ...terms } : undefined;
}

const closedForm: ExactMethod = (trade) => {
  const { model } = trade;
  if (model.type === 'bachelier' || model.type === 'cev') return powerModel(trade);
  if (!plainTerms(trade)) return exoticClosedForm(trade);
  const terms = blackScholesTerms(trade);
  if (!terms) return undefined;
  return async (greeks, options) => {
    const [found] = await europeansOnCurves([terms], greeks, options);
    if ('reason' in found) throw new InputError(found.reason, { field: 'product' });
    return found;
  };
};

/** Bachelier's and the CEV model's closed forms, and Hagan's expansion. */
const powerModel: ExactMethod = (trade) => {
  const { model } = trade;
  if (model.type !== 'bachelier' && model.type !== 'cev' && model.type !== 'sabr') return undefined;
  const terms = plainTerms(trade, model.type === 'bachelier' ? -Infinity : 0);
  if (!terms || (terms.cash !== undefined && model.type !== 'bachelier')) return undefined;
  return async (greeks) => powerModelPrice(model, trade.market, terms, greeks);
};

const fourier =
  (method?: FourierMethod): ExactMethod =>
  (trade) => {
    const { model } = trade;
    // Any dividends come after expiry.
    const market = { ...trade.market, dividends: undefined };
    const terms = plainTerms(trade);
    if (!terms || terms.cash !== undefined || !hasCharacteristic(model)) return undefined;
    return async (greeks, options) => {
      const { prices, runtime } = await fourierPrices(
        { model, market, options: [terms], greeks, method },
        options,
      );
      return { ...prices[0], runtime };
    };
  };

/** In order of preference. */
export const EXACT_METHODS = {
  'closed-form': closedForm,
  fourier: fourier(),
  cos: fourier('cos'),
  'carr-madan': fourier('carr-madan'),
  hagan: (trade: Trade) => (trade.model.type === 'sabr' ? powerModel(trade) : undefined),
  'integral-equation': integralEquationMethod,
};
