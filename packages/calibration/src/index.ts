export { type Loss, LOSSES, type Robust, ROBUST_LOSSES } from './loss.js';
export type { CalibrationModel, Check, ModelValues, OptionModel, ParameterRange } from './model.js';
export type { Pricer, PricerOptions, Smiles, SwaptionModel, Swaptions } from './model.js';
export { calibrationModels } from './models/index.js';
export type { Prior } from './objective.js';
export { type Optimiser, OPTIMISERS, type UnitProblem, type ValueSearch } from './optimisers.js';
export { calibrate, calibrationProblem, type CalibrationProblem } from './problem.js';
export { chainVolatilities, type LeftOutQuote, type Quote, type QuoteVolatility } from './quotes/chain.js';
export type { FittedQuote, OptionQuotes } from './quotes/options.js';
export type { Fitted } from './quotes/quote-set.js';
export type { Selection } from './quotes/selection.js';
export type { FittedSwaption, SwaptionQuotes } from './quotes/swaptions.js';
export type { Weights } from './quotes/weights.js';
export {
  calibrationModel,
  type CalibrationOf,
  type CalibrationRequest,
  type ModelChoice,
} from './request.js';
export type { ModelName, ProblemRequest, ProblemSettings, SolveOptions } from './request.js';
export type { Calibration } from './result.js';
export type { Limits, ParameterSpace } from './space.js';
export {
  calibrateDays,
  calibrateHistory,
  type HistoryDay,
  type HistoryEntry,
  type HistoryRequest,
} from './history.js';
export { fourierPricer } from './models/fourier.js';
export { roughBergomiCalibration, type RoughBergomiSettings } from './models/rough-bergomi.js';
