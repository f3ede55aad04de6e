export { type GreekSettings, type PolicyGreeks, policyGreeks } from './greeks.js';
export type { Trade } from './options/option.js';
export { stoppingProblem, type StoppingTerms } from './options/stopping-problem.js';
export { type Answer, type Answers, type Decider, loadPolicy, type Question } from './policy/decider.js';
export { Policy } from './policy/policy.js';
export { priceAgedSwaption, priceByRegression, problemOf, PRODUCTS, regressionSchema } from './price.js';
export type { RegressionMethod, RegressionRequest, RegressionResult } from './price.js';
export { ENDED } from './problem.js';
export type { Action, DecisionProblem, Feature, Memory, Position, Scene } from './problem.js';
export type { Rule } from './rule.js';
export {
  ALGORITHMS,
  type Design,
  isNeural,
  type NetworkSettings,
  solveFields,
  type SolveSettings,
  type TrainingSettings,
} from './settings.js';
export type { Solution } from './solution.js';
export { evaluatePolicy, fitPolicy, solveDecisions } from './solve.js';
export type { WorkOptions } from './work.js';
export type { Impulse, ImpulseControl } from './impulse/impulse.js';
export { type CallableNote, callableNoteSchema } from './notes/callable-note.js';
export { type Swing, swingSchema } from './swing/swing.js';
export type { Curve, Setting } from './switching/setting.js';
export type { Storage } from './switching/storage.js';
export type { Regime, Switching } from './switching/switching.js';
export { type BermudanSwaption, bermudanSwaptionSchema } from '@kolmo/pricing/engine';
export {
  type Control,
  type SwitchingRequest,
  type SwitchingResult,
  solveSwitching,
} from './solve-switching.js';
export { impulseSchema } from './impulse/impulse.js';
export { storageSchema } from './switching/storage.js';
export { switchingSchema } from './switching/switching.js';
