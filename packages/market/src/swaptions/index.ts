export { type CurveHistory, readCurves } from '../chain/read-curve.js';
export { loadCurves } from '../chain/load.js';
export { loadSwaptions, readSwaptions } from './read-swaptions.js';
export type * from './types.js';
