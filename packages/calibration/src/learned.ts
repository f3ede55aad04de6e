export type { InverseTraining } from './inverse/file.js';
export { type Generator, GENERATORS } from './inverse/generators.js';
export type {
  CheckedGuess,
  Guess,
  InverseCalibration,
  InverseDay,
  InverseOptions,
} from './inverse/inverse.js';
export { type LearnedInverse, loadInverse } from './inverse/inverse.js';
export type { InverseRequest, InverseSettings, TrainingDay } from './inverse/request.js';
export type { InverseEntry, Rolling, RollingRequest } from './inverse/rolling.js';
export { calibrateWithInverse, rollInverse } from './inverse/rolling.js';
export { trainInverse } from './inverse/train.js';
export type { LearnedOptimiser, OptimiserRequest, OptimiserSettings } from './learned-optimiser/optimiser.js';
export { loadOptimiser, type OptimiserTraining, trainOptimiser } from './learned-optimiser/optimiser.js';
