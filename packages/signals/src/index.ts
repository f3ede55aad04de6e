export { type Backtest, backtest, type BacktestOptions } from './backtest/backtest.js';
export { type Information, informationCoefficient, type InformationOptions } from './backtest/information.js';
export { type PositionOptions, positions } from './backtest/positions.js';
export { deflatedSharpe, type TrackRecord } from './backtest/sharpe.js';
export * from './dependence/index.js';
export type { Panel, Series } from './series.js';
export {
  type Fold,
  type Study,
  type StudyData,
  studyFields,
  type StudyOptions,
  type StudySettings,
  studySignal,
} from './study.js';
export { type Exchange, exchange, knownTimes } from './time/clock.js';
export { asOf, decayedMean, type Events } from './time/join.js';
export { directionLabels, forwardReturns, type Span, type SplitOptions, walkForward } from './time/labels.js';
export {
  crossSectionalRanks,
  differences,
  fractionalDifferences,
  logReturns,
  trailingZScores,
} from './time/transforms.js';
