export { regressAnytime, regressLater, regressNow } from './estimators.js';
export type { Estimator, EstimatorOptions, GaussianStep } from './estimators.js';
export { gaussianMoments, polynomialAt, sumOfProducts, termCount, termsUpTo } from './powers.js';
export type { Derivatives, Exponents } from './powers.js';
export { fitExpectation, type FittedExpectation, type SampleTable, type StepTable } from './tables.js';
