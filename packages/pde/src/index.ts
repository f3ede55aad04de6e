export type { Accuracy, Validation } from './accuracy.js';
export type { NamedPoint, OnBox, Point, Range } from './box.js';
export type { Kolmogorov } from './kolmogorov/equation.js';
export type { KolmogorovMethod } from './kolmogorov/methods.js';
export {
  kolmogorovSchema,
  solveKolmogorov,
  type KolmogorovRequest,
  type KolmogorovResult,
} from './kolmogorov/solve.js';
export type { PdeSolution } from './solution.js';
export type { Estimate, PdeResult, Stage } from './task.js';
export type { Galerkin } from './galerkin/equation.js';
export {
  galerkinSchema,
  solveGalerkin,
  type GalerkinMethod,
  type GalerkinRequest,
  type GalerkinResult,
} from './galerkin/solve.js';
export { loadSolution, type LoadOptions } from './load.js';
