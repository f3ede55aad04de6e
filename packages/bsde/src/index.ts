export { rawBfstTheorem } from './cubes/rawbfst.js';
export type { Bsde } from './equation.js';
export type { Coordinates, ForwardDiffusion } from './forward.js';
export { loadSolution } from './load.js';
export { bsdeSchema, solveBsde, type BsdeRequest, type BsdeResult, type Method } from './solve.js';
export type { BsdeSolution, Estimate, Point, Stage } from './solver.js';
