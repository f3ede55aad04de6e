export { inTail, mostUncertain, nearLevel, type Acquisition, type Candidates } from './acquisition.js';
export { auto } from './auto/learner.js';
export type { AutoOptions } from './auto/search.js';
export { chebyshev, type ChebyshevLearner, type ChebyshevOptions } from './chebyshev/learner.js';
export type { Warp } from './chebyshev/scale.js';
export { heldOutDesign, tensorDesign, type HeldOutOptions } from './designs.js';
export { gaussianProcess } from './gp/learner.js';
export { type HalfSpace, NearestPoint } from './gp/nearest-point.js';
export type { Constraints, CovarianceSpec, FamilySpec, GaussianProcessOptions } from './gp/options.js';
export { updateGaussianProcess } from './gp/update.js';
export type { SurrogateGraph, SurrogateKind, Weight } from './graph.js';
export type { LabelledTable, LabelSource, Sample } from './labels.js';
export {
  fitWith,
  type FitOptions,
  type Learner,
  type Trained,
  type Training,
  type TrainingData,
  type TrainingTable,
} from './learner.js';
export { type LearnerChoice, learnerOf, LEARNERS } from './learners.js';
export {
  lasso,
  leastSquares,
  ridge,
  type LeastSquaresOptions,
  type PenalisedOptions,
} from './linear/polynomial.js';
export { spline, type SplineOptions } from './linear/spline.js';
export { loadMultiSurrogate, loadSurrogate } from './load.js';
export {
  kernelRegression,
  nearestNeighbours,
  type KernelRegressionOptions,
  type NeighboursOptions,
} from './local/averages.js';
export { piecewiseLinear, type PiecewiseLinearOptions } from './local/cells.js';
export { neuralNetwork, type NetworkOptions } from './network/learner.js';
export type { OutputsData } from './outputs/data.js';
export { fitOutputs, type OutputsOptions } from './outputs/fit.js';
export type { MultiSurrogate } from './outputs/surrogate.js';
export * from './predict.js';
export type { BatchPricer, Labels, Progress, RunOptions } from './pricer.js';
export { sequential, type SequentialOptions } from './sequential.js';
export type { Surrogate } from './surrogate.js';
export { designPoints, type Design } from './space-filling.js';
export { fitTable, splitTable, type TableTraining } from './table-fit.js';
export { tensorTrain } from './tensor-train/learner.js';
export type { TensorTrainOptions } from './tensor-train/options.js';
export { gradientBoosting, type BoostingOptions } from './trees/boosting.js';
export { randomForest, type ForestOptions } from './trees/forest.js';
export { withInputs, type TransformOptions } from './transform/learner.js';
