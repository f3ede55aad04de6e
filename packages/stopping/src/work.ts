// What all the stages of a job share.
import { chooseDevice, type RunOptions } from '@kolmo/kernel';
import { InputError } from '@kolmo/kernel/errors';
import { DEFAULT_SEED, stepCount } from '@kolmo/sde/engine';
import type { Chain } from './paths/chain.js';

/** Regressions need float64, so there is no `precision`. */
export interface WorkOptions extends Omit<RunOptions, 'precision'> {
  readonly seed?: number | undefined;
}

export interface Work {
  readonly seed: number;
  /** For each run: one device for the whole job, and no progress. */
  readonly options: RunOptions;
  readonly report: (fraction: number) => void;
}

const OPERATIONS_A_STEP = 100;
const OPERATIONS_A_DECISION = 200;

/** About how many operations a path will take under a polynomial that has not been fitted yet. */
export const usualPathWork = ({ problem: { process, regimes }, grid, dates }: Chain): number =>
  OPERATIONS_A_STEP * process.width * stepCount(grid) + OPERATIONS_A_DECISION * regimes * dates;

/** Some days of one core. */
const MOST_OPERATIONS = 1e15;

/** Paths, dates and assets may each be within their limit, and together take years. */
export function checkWork(operations: number, field: string): void {
  if (operations <= MOST_OPERATIONS) return;
  const [most, asked] = [MOST_OPERATIONS, operations].map((count) => count.toExponential(1).replace('+', ''));
  const message = `This would take about ${asked} operations, and the limit is ${most}. Use fewer ${field}, dates or steps.`;
  throw new InputError(message, { field });
}

/** A job is many short runs, so the device is chosen by the `operations` of them all. */
export function workOf(operations: number, given: WorkOptions): Work {
  const { seed = DEFAULT_SEED, threads, executor, signal, onProgress } = given;
  checkWork(operations, 'paths');
  const device = chooseDevice(given, operations);
  return { seed, options: { device, threads, executor, signal }, report: onProgress ?? (() => {}) };
}

/** The same work, as the part of the whole between two fractions. */
export const partOf = (work: Work, from: number, to: number): Work => ({
  ...work,
  report: (fraction) => work.report(from + fraction * (to - from)),
});
