export { calibrateFile, type CalibrateFileResult } from './calibrate/calibrate.js';
export type {
  CalibrateSettings,
  FileSettings,
  FitSettings,
  InverseJobSettings,
} from './calibrate/settings.js';
export { parameterTable } from './calibrate/table.js';
export { calibrateJob, type CalibrateResult, impliedVolJob, type ImpliedVolResult } from './chain.js';
export { compareFile, compareJob, type CompareOptions, type CompareResult } from './compare.js';
export { JOB_LIMITS } from './json-file.js';
export { learnFile } from './learn/file.js';
export { learnJob, type LearnResult } from './learn/learn.js';
export type { Box, LearnSettings } from './learn/settings.js';
export type { InputFile, JobOptions, Progress } from './options.js';
export * from './predict-entry.js';
export { priceFile, type PriceJob, priceJob, type PriceJobResult, type PriceOptions } from './price.js';
export { describeCalibration } from './summary/calibration.js';
export { describeImpliedVol } from './summary/chain.js';
export { describeComparison } from './summary/compare.js';
export { describeLearning } from './summary/learn.js';
export { describePrice } from './summary/price.js';
export type { Facts, Grid, Notes, Section } from './summary/section.js';
export { describeSurface } from './summary/surface.js';
export { surfaceJob, type SurfaceJobSettings, type SurfaceResult } from './surface.js';
export { describeTrades } from './summary/trades.js';
export { tradeRows } from './trades/results.js';
export { tradesFile, type TradesJob, tradesJob, type TradesResult } from './trades/trades.js';
export * from './train/index.js';
export { JOB_VERSION } from './version.js';
