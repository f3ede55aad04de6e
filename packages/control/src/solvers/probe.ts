// Whatever found a policy, a small shift of one of its controls should make it worse.
import { deviationOf, mean } from '@kolmo/math';
import { advantageOf, isClearLoss } from '../evaluate.js';
import type { Policy } from '../policy.js';
import { PILOT_PATHS, PILOT_STREAM } from './pilot.js';
import type { Task } from './task.js';

/** In half ranges. */
const SHIFT = 0.02;
const MOST_PROBED = 8;

/** A warning if a shift gains, or if none changes any path. Scenarios are left out, since one gains as another loses. */
export async function probe({ simulator, seed }: Task, policy: Policy): Promise<string[]> {
  const { view, process } = simulator.dynamics;
  if (process.scenarios) return [];
  const { size, labels } = view.controls;
  const shifted = async (control: number, shift: number): Promise<{ outcomes: Float64Array }> => ({
    outcomes: await simulator.follow(
      { rows: 2 * PILOT_PATHS, seed, stream: PILOT_STREAM },
      async (k, state) => {
        const controls = await policy.decideBatch(k * view.dt, state, simulator.options);
        for (let at = control; at < controls.length; at += size) controls[at] += shift;
        return controls;
      },
    ),
  });
  const own = await shifted(0, 0);
  const atStake = Math.max(Math.abs(mean(own.outcomes)), deviationOf(own.outcomes));
  let isFlat = size <= MOST_PROBED;
  for (let control = 0; control < Math.min(size, MOST_PROBED); control++) {
    for (const side of [-1, 1]) {
      const other = await shifted(control, side * SHIFT * view.reaches[control]);
      if (isClearLoss(advantageOf({ goal: 'minimise', risk: process.risk }, own, other), atStake))
        return [
          `The policy would do better with ${labels[control]} a little ${side > 0 ? 'higher' : 'lower'}. Narrow its range around the controls found.`,
        ];
      isFlat &&= other.outcomes.every((total, path) => total === own.outcomes[path]);
    }
  }
  return isFlat
    ? [
        'Small changes to the controls change nothing, so there may have been nothing to learn from. Try other ranges.',
      ]
    : [];
}
