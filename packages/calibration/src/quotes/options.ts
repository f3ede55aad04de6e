// European options as the quotes of a fit.
import { InputError, type RunOptions } from '@kolmo/kernel';
import { marketOfQuotes, marketSchema, type Chain, type MarketInput } from '@kolmo/market';
import type { OptionModel, Smiles } from '../model.js';
import { chainOf, type LeftOutQuote, type Quote } from './chain.js';
import { blackConverter } from './converter.js';
import type { Fitted, QuoteSet } from './quote-set.js';
import { CHAIN_SELECTION, nothingLeft, selectQuotes, type Selection, type UsedQuote } from './selection.js';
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
  const chain = isChain ? quotes : chainOf(quotes, marketOfQuotes(market, marketSchema));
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

function smilesOf(quotes: readonly UsedQuote[]): Smiles {
  const [expiry, logStrike, forward, volatility] = [0, 1, 2, 3].map(() => new Float64Array(quotes.length));
  quotes.forEach((quote, i) => {
    expiry[i] = quote.expiry;
    logStrike[i] = Math.log(quote.strike / quote.forward);
    forward[i] = quote.forward;
    volatility[i] = quote.volatility;
  });
  return { expiry, logStrike, forward, volatility };
}

/** Moves the quotes that the model refuses to `rejected`. */
function takenBy(model: OptionModel, quotes: UsedQuote[], rejected: LeftOutQuote[]): UsedQuote[] {
  if (!model.refuses) return quotes;
  const reasons = model.refuses(smilesOf(quotes));
  const taken = quotes.filter(({ line, right, strike, expiry }, i) => {
    const reason = reasons[i];
    if (reason) rejected.push({ line, kind: 'outside-domain', reason, right, strike, expiry });
    return !reason;
  });
  rejected.sort((a, b) => a.line - b.line);
  if (taken.length === 0) throw new InputError(nothingLeft(rejected), { field: 'quotes' });
  return taken;
}

export async function optionSet(
  request: OptionQuotes,
  model: OptionModel,
  options: RunOptions,
): Promise<QuoteSet<Smiles, FittedQuote>> {
  const { used: chosen, rejected } = await selected(request, options);
  const used = takenBy(model, chosen, rejected);
  const instruments = smilesOf(used);
  const { expiry, volatility } = instruments;
  const [weight, priceUnit] = [0, 1].map(() => new Float64Array(used.length));
  used.forEach((quote, i) => {
    weight[i] = quote.weight;
    priceUnit[i] = quote.forward * quote.discountFactor;
  });
  return {
    instruments,
    expiry,
    volatility,
    weight,
    priceUnit,
    converter: blackConverter(instruments, options),
    resolution: 1e-4,
    rejected,
    notes: [],
    fitted: (found) =>
      used.map((quote, i) =>
        Object.assign({}, quote, { modelVolatility: found[i], residual: found[i] - volatility[i] }),
      ),
  };
}
