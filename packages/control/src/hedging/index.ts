export { backtestHedge, type Backtest, type BacktestOptions } from './backtest.js';
export { deltaHedge, formulaHedge, surrogateDeltaHedge, whalleyWilmottHedge } from './baselines.js';
export type { DeepMethod } from './deep.js';
export type { History } from './history.js';
export type { HedgeProblem, HedgeRisk, Instrument } from './problem.js';
export { learnHedgeRatios } from './ratios.js';
export type { HedgeRatios, Period, RatioName, RatioOptions, RatioResult } from './ratios.js';
export { solveHedge, type Baseline, type Hedge, type HedgeOptions } from './solve.js';
