export type { Grid } from './grid.js';
export { guessParameters, type InverseRequest, invertPricer } from './inverse.js';
export { learnPricer, type LearnRequest, loadPricer } from './learn.js';
export { asPricer, type LearnedPricer, type PricerSettings } from './model.js';
export { learnedRoughBergomi } from './rough-bergomi/model.js';
