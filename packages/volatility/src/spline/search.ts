// Damped Gauss-Newton, with several steps to each factorisation. The noise that a round assumes falls with the
// residuals, so the first steps are smooth ones, and exact quotes are fitted more closely than ragged ones.
import { pauser } from '@kolmo/kernel/pause';
import type { FitOptions, Smile } from '../method.js';
import { Cost, type Grid } from './cost.js';
import { firstGuess, noiseOf, scatterOf } from './prior.js';

const MOST_ROUNDS = 40;
const STEPS_PER_ROUND = 3;
const LONGEST_MOVE = 0.7;
/** A gain below this share of the cost ends a round, and a round that gains no more ends the search. */
const LEAST_GAIN = 0.02;
/** In multiples of the residuals' scatter. */
const OUTLIER = 2;
const LOG_VOLATILITY = { least: Math.log(1e-3), most: Math.log(20) };

const bounded = (logarithm: number): number =>
  Math.min(Math.max(logarithm, LOG_VOLATILITY.least), LOG_VOLATILITY.most);

/**
 * The factor on the variance that a move stands for. Prices are nearly linear in variances, so moves in their
 * logarithms would cancel only to first order. A hyperbola takes over before the factor reaches 0.
 */
const factorOf = (move: number): number => (move > -0.25 ? 1 + 2 * move : -0.125 / move);

export async function search(
  smiles: readonly Smile[],
  grid: Grid,
  { smoothing, signal, onProgress }: FitOptions,
): Promise<{ coefficients: Float64Array; converged: boolean }> {
  const cost = new Cost(smiles, grid, smoothing);
  const leastNoise = noiseOf(smiles);
  const pause = pauser(signal);
  let best = cost.attempt(firstGuess(grid.layout, smiles).map(bounded));
  let [noise, damping] = [Infinity, 3];
  for (let round = 0; round < MOST_ROUNDS; round++) {
    onProgress?.(1 - 0.7 ** round);
    const scatter = Math.max(scatterOf(best.residuals.flat()), leastNoise);
    const previous = noise;
    noise = Math.min(noise, scatter);
    const scales = { noise, outlier: OUTLIER * scatter };
    const start = cost.value(best, scales);
    const curvature = cost.curvature(best, scales, damping);
    let [value, length] = [start, 1];
    for (let step = 0; step < STEPS_PER_ROUND; step++) {
      await pause();
      const moves = cost.moves(best, curvature, scales);
      const before = value;
      for (; length > 0.1; length /= 2.5) {
        const move = (at: number): number =>
          Math.min(Math.max(-length * moves[at], -LONGEST_MOVE), LONGEST_MOVE);
        const trial = cost.attempt(
          best.coefficients.map((entry, at) => bounded(entry + Math.log(factorOf(move(at))) / 2)),
        );
        const found = cost.value(trial, scales);
        if (found >= value) continue;
        [best, value] = [trial, found];
        break;
      }
      if (step === 0) damping = length === 1 ? Math.max(damping / 3, 0.1) : (4 * damping) / length;
      if (before - value < LEAST_GAIN * value) break;
    }
    const isSettled = start - value < LEAST_GAIN * value + 0.01 && noise > 0.8 * previous;
    if (isSettled && (length > 0.1 || damping > 1e3))
      return { coefficients: best.coefficients, converged: true };
  }
  return { coefficients: best.coefficients, converged: false };
}
