// The jobs on an option chain: implied volatilities and calibration.
import { calibrate, type Calibration, chainVolatilities } from '@kolmo/calibration';
import type { FittedQuote, QuoteVolatility } from '@kolmo/calibration';
import type { Columns } from '@kolmo/io/write';
import type { Runtime } from '@kolmo/kernel';
import type { Chain, RejectedQuote } from '@kolmo/market';
import type { HestonModel } from '@kolmo/sde';
import { rootMeanSquare } from '@kolmo/math/mean';
import { columnsOf } from './columns.js';
import { during, type JobOptions } from './options.js';

/** What a result keeps of the chain that it came from. */
export type ChainFacts = Pick<Chain, 'date' | 'market' | 'marketNeeds' | 'expiries'>;

export interface ImpliedVolResult extends ChainFacts {
  /** Every quote of the file, by line. Each has a `volatility`, or else a `reason` and its `kind`. */
  readonly quotes: readonly (Partial<QuoteVolatility & RejectedQuote> & { readonly line: number })[];
  readonly notes: readonly string[];
  readonly runtime: Runtime;
}

export interface FitQuality {
  readonly quotesUsed: number;
  readonly rmseVol: number;
  /** The share of two-sided quotes whose model volatility lies between bid and ask. Absent without any. */
  readonly insideSpread?: number | undefined;
}

export interface CalibrateResult<Fitted = HestonModel>
  extends Calibration<string, Fitted>, FitQuality, ChainFacts {}

const factsOf = ({ date, market, marketNeeds, expiries }: Chain): ChainFacts => ({
  date,
  market,
  marketNeeds,
  expiries,
});

export async function impliedVolJob(chain: Chain, options: JobOptions = {}): Promise<ImpliedVolResult> {
  const { quotes, runtime } = await chainVolatilities(chain, during('Inverting prices', options));
  const inverted = quotes.map((quote) =>
    quote.reason ? { ...quote, kind: 'out-of-bounds' as const } : quote,
  );
  return {
    quotes: [...inverted, ...chain.rejected].sort((a, b) => a.line - b.line),
    ...factsOf(chain),
    notes: chain.notes,
    runtime,
  };
}

// oxfmt-ignore
const QUOTE_COLUMNS = [
  'line', 'symbol', 'right', 'strike', 'expiryDate', 'expiry', 'forward', 'discountFactor', 'unit', 'bid', 'ask', 'mid',
  'volatility', 'bidVolatility', 'askVolatility', 'kind', 'reason',
] as const;

/** A row for each quote, as columns for `writeCsv` or `writeParquet` of @kolmo/io/write. */
export const impliedVolTable = ({ quotes }: ImpliedVolResult): Columns => columnsOf(quotes, QUOTE_COLUMNS);

export function fitQuality(quotes: readonly FittedQuote[]): FitQuality {
  const twoSided = quotes.filter(({ ask }) => ask !== undefined);
  // A bid or ask beyond the bounds of the price has no volatility, and limits nothing.
  const inside = twoSided.filter(
    ({ bidVolatility = 0, askVolatility = Infinity, modelVolatility }) =>
      bidVolatility <= modelVolatility && modelVolatility <= askVolatility,
  );
  return {
    quotesUsed: quotes.length,
    rmseVol: rootMeanSquare(quotes.map(({ residual }) => residual)),
    insideSpread: twoSided.length > 0 ? inside.length / twoSided.length : undefined,
  };
}

/** A fit with what a result keeps of its chain. `notes` are on how the file was read. */
export function chainResult<Fitted>(
  chain: Chain,
  fit: Calibration<string, Fitted>,
  notes = chain.notes,
): CalibrateResult<Fitted> {
  const { quotes, rejected, ...figures } = fit;
  return {
    ...figures,
    ...fitQuality(quotes),
    notes: [...notes, ...fit.notes],
    ...factsOf(chain),
    quotes,
    rejected,
  };
}

/** Fits Heston. `calibrateFile` fits any model. */
export async function calibrateJob(chain: Chain, options: JobOptions = {}): Promise<CalibrateResult> {
  return chainResult(
    chain,
    await calibrate({ model: 'heston', quotes: chain, ...during('Calibrating', options) }),
  );
}
