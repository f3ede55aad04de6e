export { LIMITS } from './limits.js';
export type { BlackScholesModel } from './models/black-scholes.js';
export { type CustomModel, defineModel } from './models/custom.js';
export type { Equations } from './models/equations.js';
export type { Correlation, Formula } from './models/fields.js';
export { type HestonModel, hestonSchema } from './models/heston.js';
export { type Model, modelSchema } from './models/index.js';
export { type SchemeName, schemeSchema } from './schemes/index.js';
export { type Paths, simulate, type SimulateRequest } from './simulate.js';
