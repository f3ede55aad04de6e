// Picks how each product on assets follows the paths, or says why it cannot.
import { assetCount } from '@kolmo/market';
import type { ExposureTrade } from '@kolmo/risk';
import { asianHistory } from './averages.js';
import { americanHistory, bermudanHistory } from './exercise.js';
import { barrierHistory, lookbackHistory } from './extremes.js';
import { type AssetHolding, type History, plainTrade } from './later.js';

const WITHOUT_MEMORY = ['european', 'digital', 'asset-digital', 'basket', 'spread', 'best-of', 'worst-of'];

function historyOf(holding: AssetHolding): History | undefined {
  const { product, market } = holding.request;
  if (assetCount(market) > 1) return undefined;
  if (product.type === 'barrier') return barrierHistory(holding, product);
  if ('payoff' in product && product.payoff !== undefined) return undefined;
  if (product.type === 'lookback') return lookbackHistory(holding, product);
  if (product.type === 'asian') return asianHistory(holding, product);
  if (product.type === 'american') return americanHistory(holding, product);
  return product.type === 'bermudan' ? bermudanHistory(holding, product) : undefined;
}

/** A text is the reason why it has no exposure here. */
export function assetTrade(holding: AssetHolding): ExposureTrade | string {
  const { id, quantity, today, request } = holding;
  const { model, market, product } = request;
  if (model?.type !== 'black-scholes')
    return `Exposure simulates lognormal prices, so the model must be black-scholes, got ${model?.type}.`;
  if (market.dividends) return 'Exposure takes dividends as a yield, not as cash.';
  const maturity = product.expiry;
  if (WITHOUT_MEMORY.includes(product.type)) return { ...plainTrade(holding), maturity };
  const history = historyOf(holding);
  if (!history)
    return `Exposure cannot follow this ${product.type}. It follows barriers, and lookback, Asian, American and Bermudan calls and puts, each on one asset.`;
  return {
    ...history,
    id,
    maturity,
    follow(paths) {
      const follower = history.follow(paths);
      const todays = [{ values: new Float64Array(paths).fill(quantity * today.price), error: 0 }];
      return { ...follower, value: async (now) => (now.time === 0 ? todays : follower.value(now)) };
    },
  };
}
