// Training. The pricers load only for a pricing job.
export { describeTraining } from '../summary/train.js';
export type { TrainResult, TrainSettings } from './result.js';
export { trainJob } from './train.js';
