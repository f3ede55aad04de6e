export type * from './trade.js';
