// Multilevel Monte Carlo (Giles, "Multilevel Monte Carlo path simulation", 2008). The price on the coarsest grid
// takes many cheap paths, and each doubling of the steps adds a correction that varies little and takes few.
import { InputError } from '@kolmo/kernel';
import { LIMITS } from '@kolmo/sde';
import { type Process, processOf, type ProcessOptions } from '@kolmo/sde/engine';
import type { Contract } from '../products/contract.js';
import { Level, refined, type Study } from './level.js';
import { gridFor, hasStepBias, type Rounds } from './plan.js';
import { biasNote, coarsestGrid, gapOf, orderOf, roundingOf, STREAMS } from './steps.js';
import { errorOf, forecast, type Goal, meetTolerance } from './tolerance.js';

/** The bias to allow, in standard errors. One more level costs little, so it is less than for a single grid. */
const TARGET = 0.5;
const FEWEST_LEVELS = 3;

/** The process under a scheme whose paths on two grids draw together, without which corrections do not shrink. */
export function coupledProcess(request: ProcessOptions, contract: Contract): Process {
  const process = processOf(request);
  if (process.dynamics.brownian || !hasStepBias(process, contract)) return process;
  let euler: Process | undefined;
  try {
    euler = processOf({ ...request, scheme: 'euler' });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
  if (euler?.dynamics.brownian && request.scheme === undefined) return euler;
  const remedy = euler?.dynamics.brownian ? 'Set scheme to "euler", or leave' : 'Leave';
  const message = `multilevel needs coarse and fine paths that stay close on the same noise, and those of the "${process.scheme}" scheme for this ${process.model.type} model do not. ${remedy} multilevel out.`;
  throw new InputError(message, { field: 'multilevel' });
}

/** The last correction can be small by chance, so the one before it has a say. */
function biasOf(levels: readonly Level[]): number {
  const gaps = levels.slice(1).map(gapOf);
  const shrinkage = 2 ** orderOf(gaps);
  return Math.max(gaps.at(-1)!.size, (gaps.at(-2)?.size ?? 0) / shrinkage) / (shrinkage - 1);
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
  const levels = [await Level.on(study, { grid }, 0, rounds(0))];
  if (steps !== undefined && steps < levels[0].steps) {
    grid = gridFor(process, contract, steps);
    levels[0] = await Level.on(study, { grid }, 0, rounds(0));
  }
  const tolerance =
    'tolerance' in goal
      ? goal.tolerance
      : (await forecast(await Level.on(study, { grid }, STREAMS.forecast, rounds(0)), goal, rounds)).error || Infinity;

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
    if (!canRefine()) return { levels, notes: bias > error ? [biasNote(finest().steps, bias)] : [] };
  }
}
