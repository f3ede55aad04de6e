// `@kolmo/jobs/predict`: nothing imported from here reaches the pricers or the compiler.
export { predictJob, predictStream } from './predict.js';
export type { PredictedRows, PredictionSummary, PredictResult } from './predict.js';
export { describePrediction } from './summary/predict.js';
