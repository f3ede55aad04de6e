export type { GreekChoice, GreekName, Greeks, PerAsset } from './greeks/names.js';
export { monteCarloAtSpots, type SpotsRequest, type SpotsResult } from './monte-carlo/at-spots.js';
export {
  monteCarlo,
  type MonteCarloRequest,
  type MonteCarloResult,
  type ShortRateRequest,
} from './monte-carlo/monte-carlo.js';
export type { Dated, LevelRecord, PricingRequest, SimulationRecord } from './monte-carlo/request.js';
export type { Asian, Barrier, Digital, European, PathProduct, Product } from './products/index.js';
export type { AssetDigital, Autocallable, Basket, BestOrWorst, Lookback, Spread } from './products/index.js';
export { type ProductInput, productSchema } from './products/index.js';
export * from './analytic/index.js';
export * from './early-exercise/index.js';
export {
  type Method,
  methodSchema,
  price,
  type PriceRequest,
  type PriceResult,
  type RatePriceRequest,
} from './price.js';
export * from './rates/index.js';
export { type AllPrices, priceAll, type TradeRequest } from './many/price-all.js';
