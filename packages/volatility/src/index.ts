export { type EuropeanChain, type EuropeanQuote, europeanQuotes } from './american.js';
export { quoteArbitrage, type QuoteViolation } from './arbitrage/quotes.js';
export { type Repair, type RepairedQuote, repairQuotes } from './arbitrage/repair.js';
export type { ArbitrageKind, ArbitrageReport, Violation } from './arbitrage/report.js';
export { type ArbitrageGrid, surfaceArbitrage } from './arbitrage/surface.js';
export {
  fitSurface,
  type FittedQuote,
  type SurfaceFit,
  type SurfaceRequest,
  type SurfaceSettings,
} from './fit.js';
export { LIMITS } from './limits.js';
export { loadSurface } from './load.js';
export { type MethodName, SURFACE_METHODS } from './methods/index.js';
export type { Quote, Quotes } from './quotes.js';
export type { ModelOptions } from './sde-model.js';
export type { LeftOutQuote } from './selection.js';
export type { Place, QuotedRange, Surface, SurfaceTable, TableRequest } from './surface.js';
