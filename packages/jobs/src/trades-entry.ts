// `@kolmo/jobs/trades`: a table of trades, without the code that calibrates or learns.
export { describeTrades } from './summary/trades.js';
export { tradeRows } from './trades/results.js';
export { tradesFile, type TradesJob, tradesJob, type TradesResult } from './trades/trades.js';
