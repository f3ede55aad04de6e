// The steps for a scheme whose bias falls slowly, at a known order. Its paths on two grids stay far apart, so a
// gap shows only on many paths. One gap is measured well, and the order says the rest.
import { LIMITS } from '@kolmo/sde';
import { stepCount, type TimeGrid } from '@kolmo/sde/engine';
import { Level, refined, type Study } from './level.js';
import { gridFor, type Grids, type Rounds } from './plan.js';
import { biasNote, gapOf, MOST_DEFAULT_STEPS, roundingOf } from './steps.js';
import { type StepChoice, STREAMS, TARGET } from './steps.js';
import { FIRST_ROWS, forecast, type Goal } from './tolerance.js';

/** The fine grid has this many times the steps. Twice would need a weight that triples the variance. */
const RATIO = 4;
/** On coarser grids the terms of higher order can hide the first. */
const FEWEST_COARSE_STEPS = 64;
/** Those terms also make the bias fall at a little less than its final order. */
const ORDER_SHORTFALL = 0.1;
/** The share of the bias that extrapolation is taken to leave. */
const SHARE_LEFT = 0.25;

export async function chooseByOrder(
  study: Study,
  goal: Goal,
  rounds: Rounds,
  weakOrder: number,
): Promise<StepChoice> {
  const { process, contract } = study.plan;
  const gridOf = (steps: number): TimeGrid => gridFor(process, contract, Math.ceil(steps));
  const extrapolation = 1 / (RATIO ** weakOrder - 1);
  const order = weakOrder - ORDER_SHORTFALL;
  const coarse = gridOf(Math.max(FEWEST_COARSE_STEPS, process.coarsestSteps(contract.expiry)));
  const probe = refined(study.plan, coarse, RATIO);
  const steps = stepCount(probe.grid);
  const most = Math.max(MOST_DEFAULT_STEPS, Math.min(steps, LIMITS.steps));
  const aimOn = async (grids: Grids): Promise<{ rows: number; error: number }> => {
    const prices = await Level.on(study, grids, STREAMS.forecast, rounds(0));
    const { rows, error } = await forecast(prices, goal, rounds);
    return { rows, error: Math.max(error, roundingOf(prices)) };
  };
  const stepsFor = (bias: number, error: number): number =>
    steps * (bias / (TARGET * error) || 0) ** (1 / order);

  const plain = await aimOn({ grid: probe.grid });
  const level = await Level.on(study, probe, STREAMS.gaps, rounds(0));
  const bias = (): number => (gapOf(level).size + 2 * level.error) / (RATIO ** order - 1);
  const isClear = (errors: number): boolean => gapOf(level).size > errors * level.error;
  await level.grow(Math.max(Math.min(plain.rows, FIRST_ROWS.prices), plain.rows / 16), rounds(0.05));
  while (1.5 * level.rows < plain.rows && !isClear(10) && stepsFor(bias(), plain.error) > steps) {
    await level.grow(2 * level.rows, rounds(0.1));
  }

  const needed = stepsFor(bias(), plain.error);
  const extrapolates = needed > RATIO * steps && isClear(4);
  const { error } = extrapolates ? await aimOn({ ...probe, extrapolation }) : plain;
  const left = extrapolates ? SHARE_LEFT * bias() : bias();
  const taken = Math.min(Math.max(stepsFor(left, error), extrapolates ? steps : stepCount(coarse)), most);
  const atLimit = left * (steps / most) ** order;
  return {
    grids: extrapolates
      ? { ...refined(study.plan, gridOf(taken / RATIO), RATIO), extrapolation }
      : { grid: gridOf(taken) },
    notes: atLimit > error ? [biasNote(most, atLimit)] : [],
  };
}
