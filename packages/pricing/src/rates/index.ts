export { RateBook } from './book.js';
export type { BatchModel, RateBookOptions, RateGreeks, RatePriceOptions, RatePrices } from './book.js';
export type { RateDetails } from './flows.js';
export { type QuoteModel, type Quoting, quotingSchema, type RateModel, rateModelSchema } from './models.js';
export { isRateProduct, rateProductSchema } from './products.js';
export type { Bond, BondOption, CapFloor, Leg, RateProduct, Swap, Swaption, ZeroBond } from './products.js';
export { rateDetails, type RateTrade, rateVolatility } from './trade.js';
export { type SwapConventions, SwaptionBook, type SwaptionValues } from './swaption-book.js';
