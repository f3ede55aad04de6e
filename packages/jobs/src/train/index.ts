// Training on a table, without the pricers.
export { describeTraining } from '../summary/train.js';
export { trainJob, type TrainResult, type TrainSettings } from './train.js';
