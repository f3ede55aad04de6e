export { advantageOf, evaluatePolicy } from './evaluate.js';
export type { Estimate, EvaluateOptions, Profile, Valuation } from './evaluate.js';
export { solveGame, type Equilibrium, type GameOptions } from './game.js';
export { loadPolicy } from './load.js';
export { formulaPolicy, Policy } from './policy.js';
export { processFields } from './process.js';
export type { Control, ControlledProcess, Noise, Numbers, StepInput, StepOutput } from './process.js';
export { riskSchema, type Risk } from './risk.js';
export { methodSchema, solveControl, type Method, type Solution, type SolveOptions } from './solve.js';
