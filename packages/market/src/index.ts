export type * from './chain/types.js';
export { forwardRate, type Rate, shiftRate, type ZeroCurve, zeroRate } from './curves.js';
export {
  assetCount,
  discountFactor,
  dividendYieldOf,
  dividendYieldSchema,
  forward,
  type Market,
  marketSchema,
  RATE_RANGE,
  rateSchema,
  spotOf,
} from './market.js';
export { validate } from './validate.js';
