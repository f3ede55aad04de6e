export { stoppingProblem, type StoppingTerms } from './options/stopping-problem.js';
export { fitPolicy, lowerBound, Policy, upperGap } from './policy.js';
export { ENDED } from './problem.js';
export type { Action, DecisionProblem, Feature, Memory, Scene } from './problem.js';
export type { Rule } from './rule.js';
export { type Solution, solveDecisions, type SolveSettings } from './solve.js';
export type { WorkOptions } from './work.js';
