import { refuse } from '@kolmo/kernel/errors';
import { pauser } from '@kolmo/kernel/pause';
import { checkSettings, wholeNumber } from '@kolmo/kernel/settings';
import { lbfgsb, type Minimum } from '@kolmo/math';
import { DEFAULT_PREFIX } from './bind.js';
import { ENGINE_SETTINGS, Runner, type EngineOptions, type Rows } from './engine.js';
import { isTrained, MAX_STEPS, type Objective } from './objective.js';
import type { Model, Parts } from './parts.js';
import { byWeight, lowerOf, startingWeights, upperOf } from './weights.js';

export interface LbfgsOptions extends Rows, EngineOptions {
  /** Weights to start from, best those of `train`. They are copied. */
  readonly start?: ArrayLike<number>;
  /** Default 200. */
  readonly iterations?: number;
  /** Steps remembered. Default 20. */
  readonly memory?: number;
  /** Stops when a step lowers the loss by less than this share of its starting value. Default 1e-10. */
  readonly tolerance?: number;
}

export interface LbfgsFit<P extends Parts = Parts>
  extends Model<P>, Pick<Minimum, 'converged' | 'reason' | 'iterations' | 'evaluations'> {
  readonly loss: number;
}

/** Minimises an objective on all of its rows at once, with the same random draws throughout. Float64 by default. */
export async function trainLbfgs<P extends Parts>(
  objective: Objective<P>,
  options: LbfgsOptions,
): Promise<LbfgsFit<P>> {
  const own = ['rows', 'columns', 'parameters', 'start', 'iterations', 'memory', 'tolerance'];
  checkSettings('trainLbfgs', options, [...own, ...ENGINE_SETTINGS]);
  const { rows, iterations = 200, memory = 20, tolerance, precision = 'float64', seed = 1, signal } = options;
  const { parts, slots, stepKernel } = objective;
  wholeNumber('iterations', iterations, 1, MAX_STEPS);
  if (objective.norms.length > 0)
    refuse('objective', 'has batchNorm, whose statistics only train can follow');
  const weights = startingWeights(parts, options.start, seed);
  const runner = new Runner(objective, weights, { ...options, precision }, iterations);
  const [lower, upper] = [byWeight(objective, lowerOf), byWeight(objective, upperOf)];
  for (const { offset, length } of slots.filter((slot) => !isTrained(slot))) {
    for (const bound of [lower, upper]) bound.set(weights.subarray(offset, offset + length), offset);
  }

  const pause = pauser(signal);
  // The search sees a loss that starts at 1, since its tolerances are absolute below that.
  let unit: number | undefined;
  const evaluate = async (x: Float64Array, gradient: Float64Array): Promise<number> => {
    await pause();
    weights.set(x);
    const { sums } = await runner.run(stepKernel, options, 0);
    unit ??= Math.abs(sums.loss[0]) || rows;
    for (const { name, offset } of slots.filter(isTrained)) {
      const slopes = sums[`${DEFAULT_PREFIX}.${name}`];
      for (let k = 0; k < slopes.length; k++) gradient[offset + k] = slopes[k] / unit;
    }
    return sums.loss[0] / unit;
  };
  const found = await lbfgsb(
    { start: weights, lower, upper, evaluate },
    { maxIterations: iterations, memory, tolerance, gradientTolerance: 1e-12, signal },
  );
  const { x, value, converged, reason, evaluations } = found;
  return {
    parts,
    weights: x,
    loss: (value * unit!) / rows,
    converged,
    reason,
    iterations: found.iterations,
    evaluations,
  };
}
