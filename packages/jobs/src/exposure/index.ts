export { JOB_LIMITS } from '../json-file.js';
export { describeExposure, profileTable } from '../summary/exposure.js';
export { exposureJob, type ExposureJobResult, readExposureJob } from './exposure.js';
export { type ExposureJob, exposureSchema } from './schema.js';
