// Runs a trained policy on a real cost.
import { column, defineKernel, runSync, type Kernel } from '@kolmo/kernel';
import { refuse } from '@kolmo/kernel/errors';
import { pauser } from '@kolmo/kernel/pause';
import { bind, parametersOf, type Model } from '@kolmo/nn';
import type { ValueSearch } from '../optimisers.js';
import { advance, logCost, NO_COST_YET, type PolicyParts } from './policy.js';

export interface Policy {
  readonly model: Model<PolicyParts>;
  readonly dimension: number;
  /** The length of the searches that it was trained on. */
  readonly evaluations: number;
  /** The cost of missing every quote of the training market by all of its size. */
  readonly costUnit: number;
}

function stepKernel({ model: { parts }, dimension }: Policy): Kernel {
  const { units } = parts.memory;
  const state = {
    hidden: column('hidden', units),
    cell: column('cell', units),
    point: column('point', dimension),
    best: column('best', dimension),
    least: column('least'),
  };
  return defineKernel({
    outputs: { ...advance(bind(parts), state, logCost(column('cost')), column('spent')) },
  });
}

export function searchWith(policy: Policy): ValueSearch {
  const { model, dimension, evaluations, costUnit } = policy;
  const [kernel, parameters] = [stepKernel(policy), parametersOf(model)];
  const zeros = new Float64Array(model.parts.memory.units);
  return async ({ start, evaluate }, { maxEvaluations, signal }) => {
    if (start.length !== dimension)
      refuse(
        'optimiser',
        `was trained for ${dimension} free parameters, and this problem has ${start.length}`,
      );
    const pause = pauser(signal);
    let state: Record<string, Float64Array> = {
      hidden: zeros,
      cell: zeros,
      point: start,
      best: start,
      least: Float64Array.of(NO_COST_YET),
    };
    let best = { x: start, value: Infinity };
    for (let k = 1; k <= Math.min(evaluations, maxEvaluations); k++) {
      const x = state.point.slice();
      const value = await evaluate(x);
      if (value < best.value) best = { x, value };
      const columns = {
        ...state,
        cost: value < Infinity ? value / costUnit : Number.MAX_VALUE,
        spent: k / evaluations,
      };
      state = runSync(kernel, { rows: 1, parameters, columns }).outputs;
      await pause();
    }
    return { ...best, converged: false };
  };
}
