// Paths under random controls show how large the observations and the costs are.
import { columnOf, deviationOf, mean } from '@kolmo/math';
import { seededUniform } from '@kolmo/math/seeded';
import { refuse } from '@kolmo/kernel/errors';
import { initialWeights } from '@kolmo/nn';
import { networkFor, NetworkRule, type NetworkShape, type Scaling } from '../rules/network.js';
import type { View } from '../view.js';
import type { Task } from './task.js';

export const PILOT_STREAM = 1;
export const PILOT_PATHS = 512;

/** Rows of controls spread evenly over this share of each range, around its middle. */
export function randomControls(view: View, rows: number, uniform: () => number, share = 1): Float64Array {
  const { middles, reaches } = view;
  const controls = new Float64Array(rows * middles.length);
  for (let at = 0; at < controls.length; at++) {
    const i = at % middles.length;
    controls[at] = middles[i] + share * reaches[i] * (2 * uniform() - 1);
  }
  return controls;
}

export async function pilot({ simulator, seed }: Task): Promise<{ scaling: Scaling; spread: number }> {
  const { view } = simulator.dynamics;
  const batch = { rows: PILOT_PATHS, seed, stream: PILOT_STREAM };
  const uniform = seededUniform(seed);
  const moments = view.observations.labels.map(() => ({ means: [] as number[], variances: [] as number[] }));
  const totals = await simulator.follow(
    batch,
    () => randomControls(view, batch.rows, uniform, 0.5),
    async (k, state) => {
      const seen = await simulator.observe(batch, k, state);
      moments.forEach(({ means, variances }, i) => {
        const values = columnOf(seen, moments.length, i);
        means.push(mean(values));
        variances.push(deviationOf(values) ** 2);
      });
    },
  );
  const centres = moments.map(({ means }) => mean(means));
  const scales = moments.map(({ means, variances }, i) => {
    const deviation = Math.hypot(deviationOf(Float64Array.from(means)), Math.sqrt(mean(variances)));
    return deviation > 1e-9 * Math.abs(centres[i]) ? 1 / deviation : 1 / (Math.abs(centres[i]) || 1);
  });
  return { scaling: { centres, scales }, spread: deviationOf(totals) || 1 };
}

/** A network that picks the middle of each range, or a copy of the task's starting policy. */
export function startingRule(
  { simulator, start, seed }: Task,
  shape: NetworkShape,
  scaling: Scaling,
): NetworkRule {
  const { view } = simulator.dynamics;
  if (!start) {
    const parts = { actor: networkFor(view, view.controls.size, shape) };
    // The exact middle may be the worst control and yet have no gradient, as with a cost of -u².
    const uniform = seededUniform(seed);
    const weights = initialWeights(parts, seed).map((weight) => weight + 1e-4 * (2 * uniform() - 1));
    return new NetworkRule(view, { parts, weights }, scaling);
  }
  const meaning = (of: View): string => JSON.stringify([of.observations.labels, of.middles, of.reaches]);
  if (!(start.rule instanceof NetworkRule) || meaning(start.view) !== meaning(view))
    refuse('start', 'must be a network policy with the same observations and ranges');
  const { parts, weights } = start.rule.model;
  return new NetworkRule(view, { parts, weights: weights.slice() }, start.rule.scaling);
}
