// The test bed, and its reference problems as plain data.
export { describeProblems, describeTestBed } from '../summary/testbed.js';
export { type BsdeProblem, bsdeProblems, logistic } from './problems/bsde.js';
export { fractionalProblems } from './problems/fractional.js';
export { type KolmogorovProblem, kolmogorovProblems, relativeErrors } from './problems/kolmogorov.js';
export { type StoppingProblem, stoppingProblems } from './problems/stopping.js';
export {
  blackScholesCalls,
  hestonCalls,
  type SurrogateProblem,
  surrogateProblems,
} from './problems/surrogates.js';
export { type ControlProblem, controlProblems, switchingTrades } from './problems/switching.js';
export { runTestBed, testBedColumns } from './run.js';
export type { TestBedRequest, TestBedResult, TestBedRow, TestBedRun } from './run.js';
export { type Listed, listProblems } from './selection.js';
