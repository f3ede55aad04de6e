// Multilevel Monte Carlo (Giles, "Multilevel Monte Carlo path simulation", 2008). The price on the coarsest grid
// takes many cheap paths, and each doubling of the steps adds a correction that varies little and takes few.
import { InputError } from '@kolmo/kernel';
import { LIMITS } from '@kolmo/sde';
import { type Process, processOf, type ProcessOptions, stepCount, type TimeGrid } from '@kolmo/sde/engine';
import type { Contract } from '../products/contract.js';
import { Level, refined, type Study } from './level.js';
import { gridFor, hasStepBias, type Grids, type Rounds } from './plan.js';
import { biasNote, coarsestGrid, gapOf, MOST_DEFAULT_STEPS, orderOf, roundingOf, STREAMS } from './steps.js';
import { errorOf, forecast, type Goal, meetTolerance, start } from './tolerance.js';

/** The bias to allow, in standard errors. One more level costs little, so it is less than for a single grid. */
const TARGET = 0.5;
const FEWEST_LEVELS = 3;

/** The process under a scheme whose paths on two grids draw together, without which corrections do not shrink. */
export function coupledProcess(request: ProcessOptions, contract: Contract): Process {
  const process = processOf(request);
  // Continuous monitoring moves the dates, and with them the jumps that are drawn once for each.
  const couples = ({ dynamics }: Process): boolean =>
    !!dynamics.brownian && (dynamics.dateFactors === 0 || contract.fixings !== 'continuous');
  if (couples(process) || !hasStepBias(process, contract)) return process;
  let euler: Process | undefined;
  try {
    euler = processOf({ ...request, scheme: 'euler' });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
  if (euler && couples(euler) && request.scheme === undefined) return euler;
  const remedy = euler && couples(euler) ? 'Set scheme to "euler", or leave' : 'Leave';
  const message = `multilevel needs coarse and fine paths that stay close on the same noise, and those of the "${process.scheme}" scheme for this ${process.model.type} model do not. ${remedy} multilevel out.`;
  throw new InputError(message, { field: 'multilevel' });
}

/** The last correction can be small by chance, so the one before it has a say. */
function biasOf(levels: readonly Level[]): number {
  const gaps = levels.slice(1).map(gapOf);
  const shrinkage = 2 ** orderOf(gaps);
  return Math.max(gaps.at(-1)!.size, (gaps.at(-2)?.size ?? 0) / shrinkage) / (shrinkage - 1);
}

/**
 * A level too coarse costs more in corrections than it saves, above all when controls have left little variance.
 * The cost of a run is the square of the sum of each level's root of variance times cost, so compare those.
 */
async function firstGrid(
  study: Study,
  coarsest: TimeGrid,
  tolerance: number,
  most: number,
  rounds: Rounds,
): Promise<TimeGrid> {
  const tried = async (grids: Grids): Promise<Level> => {
    const level = await Level.on(study, grids, STREAMS.gaps, rounds(0));
    await start(level, rounds(0.01));
    return level;
  };
  const burden = ({ error, rows, cost }: Level): number => error * Math.sqrt(rows * cost);
  let base = await tried({ grid: coarsest });
  while (2 * base.steps <= most) {
    const grids = refined(study.plan, base.plan.grid);
    const [correction, finer] = [await tried(grids), await tried({ grid: grids.grid })];
    const isNearlyFine = gapOf(correction).size <= 2 * tolerance;
    if (isNearlyFine || burden(base) + burden(correction) <= burden(finer)) break;
    base = finer;
  }
  return base.plan.grid;
}

/** Levels that meet the goal. The finest has at least `steps`, or else enough to make the bias small. */
export async function chooseLevels(
  study: Study,
  goal: Goal,
  steps: number | undefined,
  rounds: Rounds,
): Promise<{ levels: Level[]; notes: string[] }> {
  const { process, contract } = study.plan;
  let grid = coarsestGrid(study.plan);
  if (steps !== undefined && steps < stepCount(grid)) grid = gridFor(process, contract, steps);
  const trial = await Level.on(study, { grid }, STREAMS.forecast, rounds(0));
  const tolerance =
    'tolerance' in goal ? goal.tolerance : (await forecast(trial, goal, rounds)).error || Infinity;
  grid = await firstGrid(study, grid, tolerance, steps ?? LIMITS.steps / 4, rounds);
  const levels = [await Level.on(study, { grid }, 0, rounds(0))];

  const finest = (): Level => levels[levels.length - 1];
  const canRefine = (): boolean => 2 * finest().steps <= LIMITS.steps;
  const refine = async (): Promise<void> => {
    levels.push(await Level.on(study, refined(study.plan, finest().plan.grid), levels.length, rounds(0)));
  };
  while (canRefine() && (steps ? finest().steps < steps : levels.length < FEWEST_LEVELS)) await refine();
  for (; ; await refine()) {
    await meetTolerance(levels, tolerance, rounds);
    if (steps !== undefined || levels.length < 2) return { levels, notes: [] };
    const [bias, error] = [biasOf(levels), Math.max(errorOf(levels), roundingOf(levels[0]))];
    if (bias <= TARGET * error) return { levels, notes: [] };
    // Controls can leave an error far below the tolerance, and no grid would bring the bias down to that.
    const isEnough = bias <= TARGET * tolerance && 2 * finest().steps > MOST_DEFAULT_STEPS;
    if (isEnough || !canRefine())
      return { levels, notes: bias > error ? [biasNote(finest().steps, bias)] : [] };
  }
}
