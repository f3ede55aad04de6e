export * as complex from './algebra/complex.js';
export type { Complex } from './algebra/complex.js';
export { polynomial } from './algebra/polynomial.js';
export { concat, cumsum, prod, sort } from './algebra/sequences.js';
