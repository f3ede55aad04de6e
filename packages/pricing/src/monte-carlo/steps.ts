// Chooses the steps by measuring the bias, which depends on the model, the product and the error. A path is
// walked on two grids with the same noise, so that the gap between their prices shows on few paths.
import { LIMITS } from '@kolmo/sde';
import { stepCount, type TimeGrid } from '@kolmo/sde/engine';
import { Level, refined, type Study } from './level.js';
import { gridFor, type Grids, type Rounds } from './plan.js';
import { checkReach, FIRST_ROWS, forecast, type Goal } from './tolerance.js';

/** The bias to aim for, in standard errors. */
export const TARGET = 0.7;
export const MOST_DEFAULT_STEPS = 4096;
/** The search has paths of its own, so that its choice does not depend on those of the result. */
export const STREAMS = { forecast: 64, gaps: 128 };

/** The largest change of a price between two grids. */
export interface Gap {
  readonly size: number;
  readonly error: number;
}

export const gapOf = (level: Level): Gap => ({
  size: Math.max(...level.prices.map(({ value }) => Math.abs(value))),
  error: level.error,
});

/** A bias below this is rounding, even where controls leave no error at all. */
export const roundingOf = (level: Level): number => 1e-9 * gapOf(level).size;

const isClear = ({ size, error }: Gap): boolean => size > 2 * error;

/**
 * How fast the bias falls with the steps: first order, unless successive gaps shrink more slowly than their
 * errors can explain. A higher order may not last, so it is not counted on.
 */
export function orderOf(gaps: readonly Gap[]): number {
  const [first, last] = [gaps.findIndex(isClear), gaps.findLastIndex(isClear)];
  if (first === last) return 1;
  const shrinkage = (gaps[first].size + gaps[first].error) / (gaps[last].size - gaps[last].error);
  return Math.min(Math.max(Math.log2(shrinkage) / (last - first), 0.5), 1);
}

export const biasNote = (steps: number, bias: number): string =>
  `At the default limit of ${steps} steps the bias may be about ${bias.toPrecision(2)}, which exceeds the standard error. Set steps to take more.`;

const coarsestSteps = ({ process, contract }: Study['plan']): number =>
  Math.min(process.coarsestSteps(contract.expiry), LIMITS.steps / 4);

export const coarsestGrid = (plan: Study['plan']): TimeGrid =>
  gridFor(plan.process, plan.contract, coarsestSteps(plan));

export interface StepChoice {
  readonly grids: Grids;
  readonly notes: readonly string[];
}

/**
 * The gap and its error bound the bias, and so the steps that bring it to `TARGET`. The search doubles the grid
 * while a clear gap asks for far more steps, and adds paths while they cost less than the steps that they save.
 */
export async function chooseSteps(study: Study, goal: Goal, rounds: Rounds): Promise<StepChoice> {
  const coarsest = coarsestSteps(study.plan);
  let grid = coarsestGrid(study.plan);
  const most = Math.max(MOST_DEFAULT_STEPS, 4 * coarsest, 2 * stepCount(grid));
  const withSteps = (steps: number): Grids => ({
    grid: gridFor(study.plan.process, study.plan.contract, steps),
  });
  const gaps: Gap[] = [];
  let expected: { rows: number; error: number } | undefined;
  for (;;) {
    const grids = refined(study.plan, grid);
    grid = grids.grid;
    const prices = await Level.on(study, { grid }, STREAMS.forecast, rounds(0));
    if (!expected || !study.sobol) expected = await forecast(prices, goal, rounds);
    const { rows } = expected;
    const error = Math.max(expected.error, roundingOf(prices));
    const level = await Level.on(study, grids, STREAMS.gaps + gaps.length, rounds(0));
    const { steps } = level;
    await level.grow(
      Math.max(Math.min(rows, FIRST_ROWS.changes), Math.min(rows / 64, 2 ** 16)),
      rounds(0.05),
    );

    for (const earlier = [...gaps]; ; await level.grow(2 * level.rows, rounds(0.05))) {
      const measured = gapOf(level);
      // A jump in the payoff changes few paths, and none may have been seen.
      const gap = { ...measured, error: measured.error || (error * Math.sqrt(rows)) / level.rows };
      gaps[earlier.length] = gap;
      const order = orderOf(gaps);
      const biasWith = (margin: number): number => (gap.size + margin * gap.error) / (2 ** order - 1);
      const neededWith = (margin: number): number =>
        steps * Math.max((Math.max(biasWith(margin), 0) / (TARGET * error) || 0) ** (1 / order), 1);

      if ('tolerance' in goal && isClear(gap) && gaps.length > 2) {
        checkReach(goal.tolerance, [{ level, rows, steps: Math.min(neededWith(-2) / 4, most) }]);
      }
      if (isClear(gap) && neededWith(0) > 2 * steps && 4 * steps <= most) break;
      // Close fixings force steps far finer than the model needs.
      const isForced = steps >= 16 * coarsest && !gaps.some(isClear) && gap.error < 2 * error;
      if (isForced) return { grids: withSteps(steps), notes: [] };
      const saving = (neededWith(1) - neededWith(Math.SQRT1_2)) * rows * level.pathsPerRow;
      const cost = level.rows * level.cost;
      const canGrow = 4 * cost < most * rows && level.rows < LIMITS.paths / 8;
      if (saving > cost && canGrow) continue;

      if (neededWith(1) <= most) return { grids: withSteps(Math.ceil(neededWith(1))), notes: [] };
      const left = biasWith(1) * (steps / most) ** order;
      return { grids: withSteps(most), notes: left > error ? [biasNote(most, left)] : [] };
    }
  }
}
