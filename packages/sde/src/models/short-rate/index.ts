export { bondOnPath, type BondTerms, forwardSpread, ownDiscount } from './bonds.js';
export { cirBond, cirLogBond, cirParameters } from './cir.js';
export { type GaussianFactor, GaussianRate, type GaussianType } from './gaussian.js';
export { isShortRateModel, makesOwnCurve, marketFor, modelValues } from './models.js';
export { shortRateSchemas, type ShortRateType } from './models.js';
