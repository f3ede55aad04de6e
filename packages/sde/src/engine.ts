// The parts from which pricers and solvers build their own simulation kernels.
export { dependsOn, quotient } from './algebra.js';
export { type DatedSampling, pathsByDate, type States } from './by-date.js';
export { structureCache } from './cache.js';
export { mixerOf } from './correlation.js';
export * from './dynamics.js';
export { gridIn, marketUntil } from './dividends.js';
export {
  evenTimes,
  everyStepObserved,
  observedDates,
  stepCount,
  timeGrid,
  type TimeGrid,
  timeSchema,
  timesSchema,
} from './grid.js';
export { correlationSchema, formulaSchema, named, parametersSchema } from './models/fields.js';
export { withParameter } from './models/index.js';
export * from './models/short-rate/index.js';
export { type Noise, type NoiseSource, pseudoRandom, pseudoRandomIn } from './noise.js';
export { type OneFactor, oneFactorOf } from './one-factor.js';
export { gammaAt, gammaValues, largeGammaAt, poissonAt } from './schemes/draws.js';
export { decayedTime, modelParameter } from './schemes/transitions.js';
export { type KernelValues, type Process, processOf, type ProcessOptions } from './process.js';
export { mapValues } from './records.js';
export * from './request.js';
export { coarsened, coarsenedValues, mirrored } from './sampling/related.js';
export { sobolNoise, type SobolNoise, type SobolRows } from './sampling/sobol-noise.js';
export { declareParameters, parseFormula } from './system.js';
export * from './walk.js';
