// The main job: quotes, a calibrated model, simulation, and a learned pricer with its error measured.
import { InputError, type Runtime } from '@kolmo/kernel';
import { list } from '@kolmo/kernel/messages';
import type { Chain } from '@kolmo/market';
import type { Surrogate, Validation } from '@kolmo/surrogates';
import { calibrateJob, type CalibrateResult } from '../chain.js';
import type { JobOptions } from '../options.js';
import { type Grid, type Nodes, simulateGrid } from './fit.js';
import { HELD_OUT, type HeldOut, heldOutCost, seedAfter, simulateHeldOut } from './held-out.js';
import { MOST_STEPS, passCost, type Plan, planFor } from './plan.js';
import {
  type Box,
  checkedSettings,
  type Input,
  type LearnedProduct,
  type LearnSettings,
} from './settings.js';
import { Simulator } from './simulator.js';
import { measureSpeed, type Speed } from './speed.js';
import { type Point, type Task, taskOf } from './task.js';
import { learningWarnings, taskNotes } from './warnings.js';

export interface LearnResult {
  readonly calibration: CalibrateResult;
  readonly product: LearnedProduct;
  readonly box: Box;
  /** The surrogate's price in today's market. */
  readonly today: Point & { readonly price: number };
  /** Errors are in the price's unit, and include the noise of the held-out prices. */
  readonly validation: Validation<Input> & {
    readonly tolerance: number;
    readonly withinTolerance: boolean;
    readonly paths: number;
    readonly steps: number;
  };
  readonly training: { readonly nodes: Nodes; readonly paths: number; readonly steps: number };
  /** `speed.simulationSeconds` over `speed.predictionSeconds`. Unlike all else here, it varies between runs. */
  readonly speedup: number;
  readonly speed: Speed;
  /** Whatever fell short of its target. They are saved with the model too. */
  readonly warnings: readonly string[];
  readonly notes: readonly string[];
  readonly seed: number;
  readonly runtime: Runtime;
  readonly heldOut: HeldOut;
  readonly surrogate: Surrogate<Input>;
}

/** Path steps. The default product needs at most half of it on an index chain. */
const USUAL_BUDGET = 5e9;

/** A barrier that is watched on every step, at every spot, makes a step about five times as dear. */
function defaultBudget({ product }: Task): number {
  const { barrier, monitoring = 'continuous' } = product as { barrier?: unknown; monitoring?: unknown };
  return barrier !== undefined && monitoring === 'continuous' ? USUAL_BUDGET / 5 : USUAL_BUDGET;
}

interface Attempt {
  readonly plan: Plan;
  readonly grid: Grid;
  readonly heldOut: HeldOut;
  readonly validation: Validation<Input>;
}

/** Fits and validates. A miss that the grid does not explain is tried again on new paths with more effort. */
async function train(simulator: Simulator, plan: Plan): Promise<Attempt> {
  const { budget, task } = simulator;
  const grid = await simulateGrid(simulator, plan, budget - heldOutCost(plan));
  const heldOut = await simulateHeldOut(simulator, plan);
  const { validation } = await grid.learner.fit({ domain: task.box, values: grid.values, heldOut });
  const again = {
    ...plan,
    nodes: grid.nodes,
    paths: Math.min(2 * plan.paths, 1e9),
    steps: Math.min(2 * plan.steps, MOST_STEPS),
    seed: seedAfter(plan.seed, HELD_OUT.lines + 1),
  };
  const isDone = validation!.maxError <= plan.tolerance || grid.unresolved;
  return isDone || simulator.spent + passCost(again) > budget
    ? { plan, grid, heldOut, validation: validation! }
    : train(simulator, again);
}

/** What the model file records besides the fit: enough to tell what it prices, and to price it again. */
function detailsOf({ model, market, product }: Task, calibration: CalibrateResult): object {
  const { date, parameters, rmseVol, quotesUsed, converged } = calibration;
  return { model, market, product, calibration: { date, parameters, rmseVol, quotesUsed, converged } };
}

export async function learnJob(
  chain: Chain,
  settings: LearnSettings = {},
  options: JobOptions = {},
): Promise<LearnResult> {
  const checked = checkedSettings(settings, chain);
  if (chain.marketNeeds.length > 0) {
    throw new InputError(
      `These quotes are enough to calibrate, but pricing also needs ${list(chain.marketNeeds)}, which the file does not give.`,
      { field: 'chain' },
    );
  }
  const { seed = 1 } = options;
  const calibration = await calibrateJob(chain, options);
  const task = taskOf(calibration.model, chain.market, checked);
  const simulator = new Simulator(task, checked.budget ?? defaultBudget(task), options);
  const { plan, grid, heldOut, validation } = await train(
    simulator,
    await planFor(simulator, seed, checked.tolerance),
  );

  const { tolerance, paths, steps } = plan;
  const training = { nodes: grid.nodes, paths, steps };
  const warnings = learningWarnings(task, calibration, validation, tolerance, grid.unresolved);
  const { runtime } = heldOut;
  const details = { ...detailsOf(task, calibration), training, tolerance, warnings, runtime };
  const surrogate = await grid.learner.fit(
    { domain: task.box, values: grid.values, heldOut },
    { seed, details },
  );
  options.onProgress?.({ stage: 'Timing', fraction: 0 });
  const speed = await measureSpeed(simulator, surrogate, heldOut, plan);
  const withinTolerance = validation.maxError <= tolerance;
  return {
    product: task.product,
    box: task.box,
    today: { ...task.today, price: surrogate.predict(task.today) },
    validation: { ...validation, tolerance, withinTolerance, paths: heldOut.paths, steps: heldOut.steps },
    training,
    speedup: speed.simulationSeconds / speed.predictionSeconds,
    speed,
    warnings,
    notes: taskNotes(task, calibration),
    seed,
    runtime,
    calibration,
    heldOut,
    surrogate,
  };
}
