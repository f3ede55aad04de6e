export { calibrate, type Calibration, type FittedQuote } from './calibrate.js';
export { LOSSES, type Loss } from './loss.js';
export type { CalibrationModel, ModelValues, ParameterRange, Smiles } from './model.js';
export { calibrationModels } from './models/index.js';
export { chainVolatilities, type LeftOutQuote, type Quote, type QuoteVolatility } from './quotes.js';
export type { CalibrationRequest } from './request.js';
export type { Selection, Weights } from './selection.js';
