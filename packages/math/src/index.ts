export { chebyshevPoints, chebyshevTransform } from './chebyshev.js';
export { correlationFactor, type CorrelationFactor } from './correlation.js';
export { symmetricEigen, type SymmetricEigen } from './eigen.js';
export { gaussHermite } from './gauss-hermite.js';
export { gaussLegendre, type QuadratureRule } from './gauss-legendre.js';
export {
  levenbergMarquardt,
  type LeastSquaresFit,
  type LeastSquaresOptions,
  type LeastSquaresProblem,
  type LeastSquaresProgress,
  type StopReason,
} from './levenberg-marquardt.js';
export { cholesky, gram, multiply, solveCholesky, solveTriangular } from './dense/index.js';
export {
  choleskySync,
  gramSync,
  multiplySync,
  solveCholeskySync,
  solveTriangularSync,
} from './dense/index.js';
export { invertCholesky, invertCholeskySync, NotPositiveDefiniteError } from './dense/index.js';
export { transpose, type Matrix } from './dense/matrix.js';
export type { DenseOptions, DenseSyncOptions } from './dense/steps.js';
export { gammaAtNormal, gammaTails, logGamma, noncentralChiSquare, type Tails } from './gamma.js';
export { SOBOL_LIMITS } from './sobol/directions.js';
export { sobolBits, sobolParameters, sobolPoints, type SobolOptions } from './sobol/sobol.js';
export { addMultiple, dot, dotRuns } from './dot.js';
export { lbfgsb, type Minimum, type MinimumOptions, type MinimumProblem } from './lbfgsb/lbfgsb.js';
export { centred, deviationOf, mean, percentile, rootMeanSquare, totalOf } from './mean.js';
export { anneal } from './global/annealing.js';
export type { BoxMinimum, BoxOptions, BoxProblem } from './global/budget.js';
export { differentialEvolution, type EvolutionOptions } from './global/differential-evolution.js';
export { nelderMead } from './global/nelder-mead.js';
export { singularValues, type SingularValues } from './svd.js';
export { columnOf, columnsOf, extentOf, joined, rowsAt } from './table.js';
