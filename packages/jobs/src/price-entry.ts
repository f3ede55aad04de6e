// `@kolmo/jobs/price`: one product, without the code that reads tables, calibrates or learns.
export { JOB_LIMITS } from './json-file.js';
export { priceFile, type PriceJob, priceJob, type PriceJobResult, type PriceOptions } from './price.js';
export { describePrice } from './summary/price.js';
