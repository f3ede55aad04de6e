// Prices that share nothing with the training: other points, a seed for each line, and finer steps.
import type { Runtime } from '@kolmo/kernel';
import { heldOutDesign } from '@kolmo/surrogates';
import type { Input } from './settings.js';
import { costOf, type Effort, type Line, type Simulator } from './simulator.js';

export interface HeldOut {
  readonly inputs: Readonly<Record<Input, Float64Array>>;
  readonly values: Float64Array;
  readonly standardErrors: Float64Array;
  readonly paths: number;
  readonly steps: number;
  readonly runtime: Runtime;
}

/** Both counts include the ends of the ranges, so the box's eight corners are among the points. */
export const HELD_OUT = { lines: 16, spots: 20, finerSteps: 2 } as const;

export const heldOutCost = ({ paths, steps }: Omit<Effort, 'seed'>): number =>
  HELD_OUT.lines * costOf({ paths, steps: HELD_OUT.finerSteps * steps }, HELD_OUT.spots);

/** The `k`th seed after `seed`, in the range that seeds may have. */
export const seedAfter = (seed: number, k: number): number => (seed % 2 ** 52) + k;

export async function simulateHeldOut(simulator: Simulator, training: Effort): Promise<HeldOut> {
  const { spot, ...others } = simulator.task.box;
  const { volatility, maturity } = heldOutDesign(others, { count: HELD_OUT.lines - 4, seed: training.seed });
  const runs = Array.from(volatility, (_, k): [Line, Effort] => {
    const seed = seedAfter(training.seed, k + 1);
    const spots = heldOutDesign({ spot }, { count: HELD_OUT.spots - 2, seed }).spot.sort();
    const effort = { paths: training.paths, steps: HELD_OUT.finerSteps * training.steps, seed };
    return [{ volatility: volatility[k], maturity: maturity[k], spots }, effort];
  });
  const results = await simulator.price('Validating on fresh paths', runs);
  const column = (of: (line: Line, k: number) => ArrayLike<number> | number): Float64Array =>
    Float64Array.from(
      runs.flatMap(([line], k) => {
        const values = of(line, k);
        return Array.from(line.spots, (_, i) => (typeof values === 'number' ? values : values[i]));
      }),
    );
  return {
    inputs: {
      volatility: column((line) => line.volatility),
      maturity: column((line) => line.maturity),
      spot: column((line) => line.spots),
    },
    values: column((_, k) => results[k].prices),
    standardErrors: column((_, k) => results[k].standardErrors),
    paths: results[0].paths,
    steps: results[0].steps,
    runtime: results[0].runtime,
  };
}
