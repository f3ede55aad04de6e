// Rounds of L-BFGS, each in coordinates where the Gauss-Newton matrix is the identity. The noise that a round assumes
// falls with the residuals, so the first steps are smooth ones, and exact quotes are fitted more closely than ragged ones.
import { pauser } from '@kolmo/kernel/pause';
import { dot, lbfgsb, type Matrix, solveTriangularSync, transpose } from '@kolmo/math';
import type { FitOptions, Smile } from '../method.js';
import { Cost, type Grid, type Scales, type Trial } from './cost.js';
import { firstGuess, noiseOf, scatterOf } from './prior.js';

const T = (globalThis as any).TUNE ?? {};
const MOST_ROUNDS = 12;
const STEPS_PER_ROUND = T.steps ?? 6;
/** A step that gains less than this share of the cost ends its round. */
const LEAST_GAIN = T.gain ?? 0.01;
/** In multiples of the residuals' scatter. */
const [NOISE, OUTLIER] = [T.noise ?? 1 / 3, T.outlier ?? 3];
const DAMPING = T.damping ?? 1;
const LOG_VOLATILITY = { least: Math.log(1e-3), most: Math.log(20) };

const bounded = (logarithm: number): number => Math.min(Math.max(logarithm, LOG_VOLATILITY.least), LOG_VOLATILITY.most);

async function improve(cost: Cost, start: Trial, scales: Scales, { device, signal }: FitOptions): Promise<{ best: Trial; isSettled: boolean }> {
  const factor = cost.curvature(start, scales, DAMPING);
  const solve = (matrix: Matrix, values: Float64Array): Float64Array =>
    solveTriangularSync(matrix, { values, rows: values.length, columns: 1 }, { device }).values;
  const first = cost.evaluate(start, scales);
  const downhill = solve(factor, first.gradient);
  // In this unit the first trial, which has length 1, is the Gauss-Newton step.
  const unit = Math.sqrt(dot(downhill, downhill));
  const leastGain = LEAST_GAIN * first.value + 0.01;
  let [best, lowest] = [start, first.value];
  if (unit ** 2 / 2 < leastGain) return { best, isSettled: true };

  const pause = pauser(signal);
  const evaluate = async (point: Float64Array, slopes: Float64Array): Promise<number> => {
    slopes.set(downhill.map((slope) => slope / unit));
    if (point.every((entry) => entry === 0)) return 0;
    await pause();
    const wanted = solve(transpose(factor), point).map((move, at) => start.coefficients[at] + unit * move);
    const trial = cost.attempt(wanted.map(bounded));
    const { value, gradient } = cost.evaluate(trial, scales);
    if (value < lowest) [best, lowest] = [trial, value];
    if (T.log) console.log('  ', value);
    slopes.set(solve(factor, gradient.map((slope, at) => (wanted[at] === trial.coefficients[at] ? slope / unit : 0))));
    return (value - first.value) / unit ** 2;
  };
  const limits = { maxIterations: STEPS_PER_ROUND, tolerance: leastGain / unit ** 2 };
  const { reason } = await lbfgsb({ start: new Float64Array(downhill.length), evaluate }, limits);
  if (T.log) console.log(scales, first.value, reason);
  return { best, isSettled: reason !== 'iterations' && lowest > 0.7 * first.value };
}

export async function search(smiles: readonly Smile[], grid: Grid, options: FitOptions): Promise<{ coefficients: Float64Array; converged: boolean }> {
  const cost = new Cost(smiles, grid, options);
  const leastNoise = noiseOf(smiles);
  let best = cost.attempt(firstGuess(grid.layout, smiles).map(bounded));
  let [noise, isSettled] = [Infinity, false];
  for (let round = 0; round < MOST_ROUNDS; round++) {
    options.onProgress?.(1 - 0.6 ** round);
    const scatter = scatterOf(best.residuals.flat());
    const next = Math.max(NOISE * scatter, leastNoise);
    if (isSettled && next > 0.7 * noise) break;
    noise = Math.min(noise, next);
    ({ best, isSettled } = await improve(cost, best, { noise, outlier: OUTLIER * Math.max(scatter, leastNoise) }, options));
  }
  return { coefficients: best.coefficients, converged: isSettled };
}
