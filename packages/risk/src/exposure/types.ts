// What an exposure job is asked, and what it answers.
import type { RunOptions, Runtime } from '@kolmo/kernel';
import type { MarketInput, RateInput, Time } from '@kolmo/market';
import type { Correlation, ShortRateModel } from '@kolmo/sde';
import type { Interval } from '../measure/figures.js';
import type { Failure } from '../result.js';
import type { Trade } from '../trade.js';

type Columns = Readonly<Record<string, Float64Array>>;

/** A price that is lognormal, and grows at the market's rate less its yield. */
export interface Asset {
  readonly volatility: number;
  readonly dividendYield?: RateInput | undefined;
}

/** Every path on one date. Each array has an entry for each path. */
export interface Moment {
  readonly time: number;
  readonly paths: number;
  /** For any kernel that a trade runs itself. */
  readonly options: RunOptions;
  /** An asset's price as a multiple of today's. */
  growth(asset: string): Float64Array;
  /** The highest (`direction` 1) or lowest (-1) that `growth` has been, at any instant. It must be in `watches`. */
  extreme(asset: string, direction: number): Float64Array;
  /** The states of the rate model, and today's value of 1 paid now as `discount`. */
  readonly rates: Columns;
  /**
   * The sum of some trades' values, each of whose inputs is the column that its `factor` names. With `weights`, each
   * path's is multiplied by its weight, and paths of weight 0 are never priced.
   */
  value(trades: readonly Trade[], columns: Columns, weights?: Float64Array): Promise<PathValues>;
}

export interface PathValues {
  readonly values: Float64Array;
  /** The root mean square error that stand-ins may add to them. */
  readonly error: number;
}

/** Follows the paths of one run, and may remember them. */
export interface Follower {
  /** Called on each of the trade's `fixingTimes`, before `value`. */
  fix?(now: Moment): void | Promise<void>;
  /** The parts of what is still to be paid after this date. */
  value(now: Moment): Promise<readonly PathValues[]>;
}

interface Dealt {
  /** Trades with one counterparty are netted. By default all have the same. */
  readonly counterparty?: string | undefined;
  /** Years to the last payment. A `Trade` ends by default when its inputs that decay reach 0. */
  readonly maturity?: number | undefined;
}

/** A trade whose value depends on what happened on the way. Its values include its quantity. */
export interface PathTrade extends Dealt {
  readonly id: string;
  readonly maturity: number;
  readonly fixingTimes?: readonly number[] | undefined;
  /** Before `maturity`. The value jumps there. */
  readonly paymentTimes?: readonly number[] | undefined;
  /** The assets whose extremes it reads. */
  readonly watches?: readonly string[] | undefined;
  follow(paths: number): Follower;
}

/** The `factor` of a `Trade`'s input names an asset, which scales it, or `r`, `x` or `y`, whose move is added to it. */
export type ExposureTrade = (Trade & Dealt) | PathTrade;

export interface Credit {
  /** A decimal: 120 basis points is 0.012. A curve is linear between its times and flat outside them. */
  readonly spread: number | { readonly times: readonly Time[]; readonly spreads: readonly number[] };
  /** The share of a claim that is paid on default. Default 0.4. */
  readonly recovery?: number | undefined;
}

export interface ExposureRequest {
  readonly trades: readonly ExposureTrade[];
  /** Its curve and date. Vasicek and CIR need none. */
  readonly market?: Partial<MarketInput> | undefined;
  readonly assets?: Readonly<Record<string, Asset>> | undefined;
  /** Of the assets: one for all pairs, or a matrix in their order. Default 0. */
  readonly correlation?: Correlation | undefined;
  /** Without one, rates follow today's curve. */
  readonly rateModel?: ShortRateModel | undefined;
  /** For the CVA: one for all counterparties, or each one's by name. */
  readonly credit?: Credit | Readonly<Record<string, Credit>> | undefined;
  /** For the DVA. */
  readonly ownCredit?: Credit | undefined;
  /** The dates of the profile. By default those over which the averages are taken. */
  readonly times?: readonly Time[] | undefined;
  /** Of the potential future exposure. Default 0.95. */
  readonly confidence?: number | undefined;
  /** Default 10,000. */
  readonly paths?: number | undefined;
  readonly seed?: number | undefined;
  /** As for `portfolioRisk`. */
  readonly standInTolerance?: number | undefined;
}

/** Exposure is what the netted trades are worth, if that is positive. */
export interface ProfilePoint {
  readonly time: number;
  readonly expectedExposure: number;
  readonly standardError: number;
  /** Today's value of the exposure, discounted along each path. */
  readonly discountedExposure: number;
  /** The mean of what is owed to the counterparty, as a positive number. */
  readonly expectedNegativeExposure: number;
  readonly potentialExposure: number;
  /** Holds the true quantile 19 times in 20. */
  readonly potentialInterval: Interval;
  /** The most by which stand-ins move the three means. */
  readonly standInError: number;
}

export interface Adjustment {
  /** Positive. */
  readonly value: number;
  readonly standardError: number;
  readonly standInError: number;
}

export interface CounterpartyExposure {
  readonly name: string;
  readonly presentValue: number;
  readonly cva?: Adjustment;
  readonly dva?: Adjustment;
  /** The mean of the expected exposure until the last payment. */
  readonly expectedPositiveExposure: number;
  /** The mean over the first year, or until the last payment, of the highest expected exposure so far. */
  readonly effectivePositiveExposure: number;
  /** The highest potential exposure, and its date. */
  readonly peak: Pick<ProfilePoint, 'time' | 'potentialExposure' | 'potentialInterval'>;
  readonly profile: readonly ProfilePoint[];
}

export interface ExposureResult {
  /** False if a trade failed. Its counterparty is then left out, and there are no totals. */
  readonly complete: boolean;
  readonly failures: readonly Failure[];
  readonly cva?: Adjustment;
  readonly dva?: Adjustment;
  readonly counterparties: readonly CounterpartyExposure[];
  readonly confidence: number;
  readonly paths: number;
  readonly seed: number;
  readonly runtime: Runtime;
}
