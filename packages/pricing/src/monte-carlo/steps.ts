// Chooses the number of steps by measuring the bias, which depends on the model, the product and the error.
import type { RunOptions } from '@kolmo/kernel';
import { LIMITS } from '@kolmo/sde';
import { stepCount } from '@kolmo/sde/engine';
import { during, gridFor, type Plan } from './plan.js';
import { sample, type Sampling } from './sample.js';

/** The bias to aim for, in standard errors. */
const TARGET = 0.7;
/** Two prices whose gap is within this many standard errors, twice that of a gap, may have equal means. */
const NOISE = 2 * Math.SQRT2;
const MOST_DEFAULT_STEPS = 4096;

export interface StepChoice {
  readonly steps: number;
  readonly notes: readonly string[];
}

/**
 * How fast the bias falls with the steps: first order, unless the gaps shrink more slowly than their error
 * can explain. A higher order may not last, so it is not counted on.
 */
function orderOf(clearGaps: readonly number[], gapError: number): number {
  if (clearGaps.length < 2) return 1;
  const shrinkage = (clearGaps[0] + gapError) / (clearGaps[clearGaps.length - 1] - gapError);
  return Math.min(Math.max(Math.log2(shrinkage) / (clearGaps.length - 1), 0.5), 1);
}

/**
 * Prices on paths of its own with the steps doubled each time, until the price stops moving by more than its
 * noise. The last gap and its error then bound the bias, and the steps are raised to bring that to `TARGET`.
 */
export async function chooseSteps(
  plan: Omit<Plan, 'grid'>,
  { paths, controlVariates }: Sampling,
  options: RunOptions,
): Promise<StepChoice> {
  const { process, contract } = plan;
  const coarsest = Math.min(process.coarsestSteps(contract.expiry), LIMITS.steps / 4);
  const first = gridFor(process, contract, coarsest);
  const most = Math.max(MOST_DEFAULT_STEPS, 4 * coarsest, 2 * stepCount(first));

  let round = 0;
  const priceAt = (steps: number): ReturnType<typeof sample> => {
    const sampling = { paths, controlVariates, firstPath: LIMITS.paths };
    const progress = during(options, 1 - 1 / (round + 1), 1 - 1 / (++round + 1));
    return sample({ ...plan, grid: gridFor(process, contract, steps) }, sampling, progress);
  };

  let steps = stepCount(first);
  let { prices } = await priceAt(coarsest);
  const clearGaps: number[] = [];
  for (;;) {
    steps *= 2;
    const finer = (await priceAt(steps)).prices;
    const error = Math.max(...finer.map(({ standardError }) => standardError));
    const gap = Math.max(...finer.map(({ value }, k) => Math.abs(value - prices[k].value)));
    prices = finer;
    const isClear = gap > NOISE * error;
    if (isClear) clearGaps.push(gap);
    if (isClear && 4 * steps <= most) continue;
    // Close fixings force steps far finer than the model needs.
    if (gap === 0 || (clearGaps.length === 0 && steps >= 16 * coarsest)) return { steps, notes: [] };

    const order = orderOf(clearGaps, Math.SQRT2 * error);
    const bias = (gap + Math.SQRT2 * error) / (2 ** order - 1);
    const needed = steps * (bias / (TARGET * error)) ** (1 / order);
    if (needed <= most) return { steps: Math.ceil(needed), notes: [] };
    const left = bias * (steps / most) ** order;
    const note = `At the default limit of ${most} steps the bias may be about ${left.toPrecision(2)}, which exceeds the standard error. Set steps to take more.`;
    return { steps: most, notes: left > error ? [note] : [] };
  }
}
