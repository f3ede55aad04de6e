export { type CurveHistory, readCurves } from '../curve-tables/read-curve.js';
export { loadCurves } from '../curve-tables/load.js';
export { loadSwaptions, readSwaptions } from './read-swaptions.js';
export type * from './types.js';
