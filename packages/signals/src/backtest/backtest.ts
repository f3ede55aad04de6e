import { refuse } from '@kolmo/kernel/errors';
import { checkSettings, positiveNumber } from '@kolmo/kernel/settings';
import { deviationOf, mean } from '@kolmo/math';
import { standardised } from '../moments.js';
import { checkPrices, type Panel, sessionsIn } from '../series.js';
import { deflatedSharpe, sharpeVariance } from './sharpe.js';

export interface BacktestOptions {
  /** Of each amount bought or sold, in basis points. Default 5. */
  readonly costBps?: number | undefined;
  /** Default 252. */
  readonly sessionsPerYear?: number | undefined;
  /** The strategies that were tried on this data, this one among them. Default 1. */
  readonly trials?: number | undefined;
}

export interface Backtest {
  /** After costs, from each session to the next. */
  readonly returns: Float64Array;
  /** At each session before its trades, from 1. */
  readonly equity: Float64Array;
  readonly grossEquity: Float64Array;
  readonly totalReturn: number;
  /** The mean return, times the sessions in a year. */
  readonly annualReturn: number;
  readonly annualVolatility: number;
  /** For a year, with no interest on cash. */
  readonly sharpe: number;
  readonly sharpeStandardError: number;
  readonly grossSharpe: number;
  /** The confidence, from 0 to 1, that the Sharpe ratio is more than the luck of `trials` tries. */
  readonly deflatedSharpe: number;
  /** The largest fall from a peak, as a share of it. */
  readonly maxDrawdown: number;
  /** The mean share of equity that is bought or sold in a session. */
  readonly turnover: number;
  /** The cost that would take the whole mean return. */
  readonly breakEvenCostBps: number;
}

/** An asset without a price cannot be traded, so it is held, and its gain arrives with its next price. */
function trade(weights: Panel, prices: Panel, cost: number): Record<'gross' | 'traded', Float64Array> {
  const periods = prices[0].length - 1;
  const [gross, traded] = [new Float64Array(periods), new Float64Array(periods)];
  const [held, latest] = [new Float64Array(prices.length), new Float64Array(prices.length)];
  for (let t = 0; t < periods; t++) {
    for (let asset = 0; asset < held.length; asset++) {
      if (prices[asset][t] > 0) {
        const wanted = weights[asset][t] || 0;
        if (!Number.isFinite(wanted)) refuse(`weights[${asset}][${t}]`, `must be finite, got ${wanted}`);
        traded[t] += Math.abs(wanted - held[asset]);
        held[asset] = wanted;
        latest[asset] = prices[asset][t];
      }
      const gain = held[asset] * (prices[asset][t + 1] / latest[asset] - 1) || 0;
      gross[t] += gain;
      held[asset] += gain;
    }
    const growth = 1 + gross[t] - cost * traded[t];
    if (growth <= 0) break;
    for (let asset = 0; asset < held.length; asset++) held[asset] /= growth;
  }
  return { gross, traded };
}

function compounded(returns: Float64Array): Float64Array {
  const equity = new Float64Array(returns.length + 1).fill(1);
  returns.forEach((value, t) => (equity[t + 1] = equity[t] * (1 + value)));
  return equity;
}

function maxDrawdownOf(equity: Float64Array): number {
  let peak = 0;
  return equity.reduce((deepest, value) => Math.max(deepest, 1 - value / (peak = Math.max(peak, value))), 0);
}

const sampleDeviation = (returns: Float64Array): number =>
  deviationOf(returns) * Math.sqrt(returns.length / (returns.length - 1));
const sharpeOf = (returns: Float64Array): number =>
  sampleDeviation(returns) > 0 ? mean(returns) / sampleDeviation(returns) : 0;

/** Trades to `weights`, which are shares of equity, at each session's price. A weight of NaN is no position. */
export function backtest(weights: Panel, prices: Panel, options: BacktestOptions = {}): Backtest {
  checkSettings('backtest', options, ['costBps', 'sessionsPerYear', 'trials']);
  const { costBps = 5, sessionsPerYear: year = 252, trials } = options;
  if (!(costBps >= 0 && costBps <= 1e4)) refuse('costBps', `must be from 0 to 10000, got ${costBps}`);
  positiveNumber('sessionsPerYear', year);
  if (sessionsIn({ weights, prices }) < 3) refuse('prices', 'must have at least 3 sessions');
  prices.forEach((series, asset) => checkPrices(series, `prices[${asset}]`));

  const { gross, traded } = trade(weights, prices, costBps / 1e4);
  const returns = gross.map((value, t) => value - (costBps / 1e4) * traded[t]);
  const [equity, sharpe, turnover, periods] = [
    compounded(returns),
    sharpeOf(returns),
    mean(traded),
    returns.length,
  ];
  const [skewness, kurtosis] = [3, 4].map((power) => mean(standardised(returns).map((z) => z ** power)));
  return {
    returns,
    equity,
    grossEquity: compounded(gross),
    totalReturn: equity[periods] - 1,
    annualReturn: mean(returns) * year,
    annualVolatility: sampleDeviation(returns) * Math.sqrt(year),
    sharpe: sharpe * Math.sqrt(year),
    sharpeStandardError: Math.sqrt((sharpeVariance(sharpe, skewness, kurtosis) * year) / (periods - 1)),
    grossSharpe: sharpeOf(gross) * Math.sqrt(year),
    deflatedSharpe: deflatedSharpe({ sharpe, periods, skewness, kurtosis, trials }),
    maxDrawdown: maxDrawdownOf(equity),
    turnover,
    breakEvenCostBps: turnover > 0 ? (1e4 * mean(gross)) / turnover : 0,
  };
}
