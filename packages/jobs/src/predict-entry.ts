// `@kolmo/jobs/predict`: nothing imported from here reaches the pricers or the compiler.
export { predictJob, type PredictResult } from './predict.js';
export { describePrediction } from './summary/predict.js';
