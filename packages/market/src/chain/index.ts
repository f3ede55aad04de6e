export { loadChain } from './load.js';
export { loadCurve } from '../curve-tables/load.js';
export { type CurveOptions, readCurve } from '../curve-tables/read-curve.js';
export { readChain } from './read-chain.js';
export type * from './types.js';
export { groupBy } from '../tables/collections.js';
export { chainDays } from './chain-days.js';
