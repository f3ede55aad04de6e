// European options as the quotes of a fit.
import { InputError, type RunOptions } from '@kolmo/kernel';
import { marketSchema, validate, type Chain, type MarketInput } from '@kolmo/market';
import type { Smiles } from '../model.js';
import { chainOf, type Quote } from './chain.js';
import { converterFor } from './converter.js';
import type { Fitted, QuoteSet } from './quote-set.js';
import { CHAIN_SELECTION, selectQuotes, type Selection, type UsedQuote } from './selection.js';
import { checkWeights, type Weights } from './weights.js';

export interface OptionQuotes extends Selection {
  readonly quotes: Chain | readonly Quote[];
  /** Needed with a list of quotes. A chain brings its own forwards. */
  readonly market?: MarketInput | undefined;
  readonly weights?: Weights | undefined;
}

export interface FittedQuote extends UsedQuote, Fitted {}

function selected(request: OptionQuotes, options: RunOptions): ReturnType<typeof selectQuotes> {
  const { quotes, market, weights = 'equal' } = request;
  const isChain = 'quotes' in quotes;
  if (isChain && market) {
    throw new InputError('A chain brings its own market. Give the spot and rates to readChain.', {
      field: 'market',
    });
  }
  const chain = isChain ? quotes : chainOf(quotes, market && validate(marketSchema, market, 'market'));
  const usual = isChain ? CHAIN_SELECTION : {};
  const selection = {
    minExpiry: request.minExpiry ?? usual.minExpiry,
    maxExpiry: request.maxExpiry,
    outOfTheMoney: request.outOfTheMoney ?? usual.outOfTheMoney,
  };
  if (typeof weights === 'string')
    return selectQuotes(chain, selection, weights === 'spread' ? weights : () => 1, options);
  checkWeights(weights, (isChain ? quotes.quotes : quotes).length);
  return selectQuotes(chain, selection, (at) => weights[isChain ? at : chain.quotes[at].line - 1], options);
}

export async function optionSet(
  request: OptionQuotes,
  options: RunOptions,
): Promise<QuoteSet<Smiles, FittedQuote>> {
  const { used, rejected } = await selected(request, options);
  const [expiry, logStrike, forward, volatility, weight, priceUnit, size] = Array.from(
    { length: 7 },
    () => new Float64Array(used.length),
  );
  used.forEach((quote, i) => {
    expiry[i] = quote.expiry;
    logStrike[i] = Math.log(quote.strike / quote.forward);
    forward[i] = quote.forward;
    volatility[i] = quote.volatility;
    weight[i] = quote.weight;
    priceUnit[i] = quote.forward * quote.discountFactor;
  });
  return {
    instruments: { expiry, logStrike, forward, volatility },
    expiry,
    volatility,
    weight,
    priceUnit,
    converter: converterFor('black', { expiry, moneyness: logStrike, size: size.fill(1) }, options),
    resolution: 1e-4,
    rejected,
    notes: [],
    fitted: (found) =>
      used.map((quote, i) =>
        Object.assign({}, quote, { modelVolatility: found[i], residual: found[i] - volatility[i] }),
      ),
  };
}
