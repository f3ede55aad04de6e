export { americanPrice, americanPrices } from './american-price.js';
export type { AmericanGreeks, AmericanPrice, AmericanPrices } from './american-price.js';
export { americanImpliedVolatilities, americanImpliedVolatility } from './american-volatility.js';
export { finiteDifference } from './finite-difference.js';
export type { FiniteDifferenceRequest, FiniteDifferenceResult } from './finite-difference.js';
export type { GridLevel } from './grid/refine.js';
export type { AmericanColumns, AmericanOption } from './options.js';
export type { American, Bermudan } from './products.js';
