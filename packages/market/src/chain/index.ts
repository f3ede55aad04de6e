export { loadChain, loadCurve } from './load.js';
export { type CurveOptions, readCurve } from './read-curve.js';
export { readChain } from './read-chain.js';
export type * from './types.js';
export { groupBy } from './collections.js';
export { chainDays } from './chain-days.js';
