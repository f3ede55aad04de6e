export { chebyshevPoints, chebyshevTransform } from './chebyshev.js';
export { correlationFactor, type CorrelationFactor } from './correlation.js';
export { symmetricEigen, type SymmetricEigen } from './eigen.js';
export { gaussLegendre, type QuadratureRule } from './gauss-legendre.js';
export {
  levenbergMarquardt,
  type LeastSquaresFit,
  type LeastSquaresOptions,
  type LeastSquaresProblem,
  type LeastSquaresProgress,
  type StopReason,
} from './levenberg-marquardt.js';
