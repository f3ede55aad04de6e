// Adds paths in rounds until a standard error is met. Each round depends only on the sums before it, so results
// repeat on any number of threads.
import { InputError, type RunOptions } from '@kolmo/kernel';
import { LIMITS } from '@kolmo/sde';
import { type Level, totalOf } from './level.js';
import { isChange, type Rounds } from './plan.js';
import { MOST_SOBOL_ROWS } from './row-value.js';

export const DEFAULT_PATHS = 100_000;
/** Enough rows to measure a variance: of prices, and of their changes between grids. */
export const FIRST_ROWS = { prices: 4096, changes: 1024 };
/** Paths times steps times random factors. It is some minutes of one core. */
const MOST_DRAWS = 1e11;
/** The same for paths that are asked for by number: about a day of one core. */
const MOST_ASKED_DRAWS = 1e13;
/** A variance from few rows is trusted only so far. */
const MOST_GROWTH = 16;
const MARGIN = 1.05;

export const errorOf = (levels: readonly Level[]): number =>
  Math.max(...totalOf(levels).map(({ standardError }) => standardError));

const rounded = (x: number): string => x.toExponential(1).replace('+', '');

const drawsOf = (level: Level, rows: number, steps = level.steps): number =>
  rows * level.pathsPerRow * steps * level.plan.process.dynamics.factors;

/** Paths, steps and assets may each be within their limit, and together take years. */
export function checkPaths(level: Level, paths: number): void {
  const draws = drawsOf(level, paths / level.pathsPerRow);
  if (draws <= MOST_ASKED_DRAWS) return;
  const message = `paths times steps times random factors must be at most ${rounded(MOST_ASKED_DRAWS)}, got ${rounded(draws)}.`;
  throw new InputError(message, { field: 'paths' });
}

/** Refuses a tolerance that needs about so many rows of each level, if they are too many. */
export function checkReach(
  tolerance: number,
  needs: readonly { level: Level; rows: number; steps?: number }[],
): void {
  let [paths, draws, excess] = [0, 0, 0];
  for (const { level, rows, steps } of needs) {
    paths += rows * level.pathsPerRow;
    draws += drawsOf(level, rows, steps);
    if (level.plan.sobol) excess = Math.max(excess, rows / MOST_SOBOL_ROWS);
  }
  if (Math.max(excess, paths / LIMITS.paths, draws / MOST_DRAWS) <= 1) return;
  const { sobol } = needs[0].level.plan;
  const message =
    `tolerance ${Number(tolerance.toPrecision(3))} needs at least about ${rounded(paths)} paths and ${rounded(draws)} random numbers; ` +
    `the limits are ${rounded(sobol ? MOST_SOBOL_ROWS : LIMITS.paths)} and ${rounded(MOST_DRAWS)}. ` +
    `Raise it${sobol ? '' : ', set sobol to true'}, or give paths and steps instead.`;
  throw new InputError(message, { field: 'tolerance' });
}

/** The rows of each level that meet the tolerance at the least cost (Giles 2008, equation 12). */
function bestRows(levels: readonly Level[], tolerance: number): number[] {
  const deviations = levels.map(({ error, rows }) => error * Math.sqrt(rows));
  const total = levels.reduce((all, { cost }, k) => all + deviations[k] * Math.sqrt(cost), 0);
  return levels.map(({ cost }, k) => (MARGIN * total * deviations[k]) / Math.sqrt(cost) / tolerance ** 2);
}

/** The level whose doubling removes the most variance for its cost (Giles and Waterhouse 2009). */
function mostRewarding(levels: readonly Level[]): Level {
  const reward = ({ error, rows, cost }: Level): number => error ** 2 / (rows * cost);
  return levels.reduce((best, level) => (reward(level) > reward(best) ? level : best));
}

export async function start(level: Level, options: RunOptions): Promise<void> {
  await level.grow(isChange(level.plan) ? FIRST_ROWS.changes : FIRST_ROWS.prices, options);
  // A payoff that has not varied yet may be a rare one.
  while (!isChange(level.plan) && level.deviation === 0 && level.rows < DEFAULT_PATHS) {
    await level.grow(2 * level.rows, { ...options, onProgress: undefined });
  }
}

export async function meetTolerance(
  levels: readonly Level[],
  tolerance: number,
  rounds: Rounds,
): Promise<void> {
  for (const level of levels) if (level.rows === 0) await start(level, rounds(0.01));
  for (let error = errorOf(levels); error > tolerance; error = errorOf(levels)) {
    if (levels[0].plan.sobol) {
      const level = mostRewarding(levels);
      // At best the error falls as one over the number of points.
      const rows = level.rows * Math.max(level.error / tolerance, 2);
      checkReach(
        tolerance,
        levels.map((each) => ({ level: each, rows: each === level ? rows : each.rows })),
      );
      await level.grow(2 * level.rows, rounds((0.5 * (tolerance / error) ** 2) / levels.length));
      continue;
    }
    const needs = bestRows(levels, tolerance).map((rows, k) => ({ level: levels[k], rows }));
    checkReach(tolerance, needs);
    for (const { level, rows } of needs) {
      const next = Math.min(rows, MOST_GROWTH * level.rows);
      await level.grow(next, rounds((0.9 * next) / (rows || 1) / levels.length));
    }
  }
}

/** How accurate a simulation should be. */
export type Goal = { readonly paths: number } | { readonly tolerance: number };

/** The rows that a goal takes on the grid of a new level, and the standard error that they leave. */
export async function forecast(
  level: Level,
  goal: Goal,
  rounds: Rounds,
): Promise<{ rows: number; error: number }> {
  const scaledTo = (rows: number): { rows: number; error: number } => ({
    rows,
    error: level.error * Math.sqrt(level.rows / rows),
  });
  if ('paths' in goal) {
    const rows = goal.paths / level.pathsPerRow;
    // The error of Sobol points follows no known law, so it takes all of them.
    await level.grow(
      level.plan.sobol ? rows : Math.max(Math.min(rows, FIRST_ROWS.prices), rows / 32),
      rounds(0.05),
    );
    return scaledTo(level.plan.sobol ? level.rows : rows);
  }
  if (level.plan.sobol) {
    await meetTolerance([level], goal.tolerance, rounds);
    // On other scramblings the last doubling may well overshoot.
    return { rows: level.rows, error: Math.min(level.error, goal.tolerance / 1.5) };
  }
  await start(level, rounds(0.01));
  const rows = Math.max(bestRows([level], goal.tolerance)[0], level.rows);
  checkReach(goal.tolerance, [{ level, rows }]);
  return scaledTo(rows);
}
