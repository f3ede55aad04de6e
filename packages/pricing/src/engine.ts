// The parts from which solvers build products of their own.
export { curveNotes, marketNotes } from './market-notes.js';
export * from './products/autocallable.js';
export * from './products/contract.js';
export { perAsset } from './products/per-asset.js';
export * from './products/terms.js';
export { paymentTable, settlementOf } from './rates/contract.js';
export { coterminalsOf } from './rates/coterminal.js';
export { checkedMarket, discountsOf } from './rates/models.js';
export { type BermudanSwaption, bermudanSwaptionSchema } from './rates/products.js';
export { rateNotes } from './rates/trade.js';
