import { InputError, seedParameters, type RunOptions } from '@kolmo/kernel';
import { everyStepObserved, gridIn, NOT_FINITE_ADVICE, observedDates } from '@kolmo/sde/engine';
import type { KernelValues, Process, SobolNoise, TimeGrid } from '@kolmo/sde/engine';
import { type Contract, NUMBER_OF_FIXINGS } from '../products/contract.js';

/** Everything that decides the value of a path, given its number. */
export interface Plan {
  readonly process: Process;
  readonly contract: Contract;
  readonly grid: TimeGrid;
  readonly seed: number;
  /** Values the product on the path times each of these. */
  readonly scales?: readonly number[] | undefined;
  /** A row is the mean of a path and its mirror image. */
  readonly antithetic?: boolean | undefined;
  readonly sobol?: SobolNoise | undefined;
  /** A row is its value less that on this grid, with the same noise. */
  readonly coarse?: TimeGrid | undefined;
  /** With `coarse`, a row is instead its value plus this multiple of that change: Richardson's extrapolation. */
  readonly extrapolation?: number | undefined;
  /** Below 256. Plans that differ in it are independent. */
  readonly stream?: number | undefined;
}

export type Grids = Pick<Plan, 'grid' | 'coarse' | 'extrapolation'>;

/** Whether a row is a change between two grids, and not a price. */
export const isChange = ({ coarse, extrapolation }: Plan): boolean => !!coarse && !extrapolation;

/** Whether more steps would change the expected payoff. */
export function hasStepBias(
  { exact, exactBridge }: Process,
  { fixings, expiry, needsSteps }: Contract,
): boolean {
  return expiry > 0 && (needsSteps || !exact || (fixings === 'continuous' && !exactBridge));
}

/** Whether the path goes on after the last fixing. */
export const hasTail = ({ fixings, expiry }: Contract): boolean =>
  fixings !== 'continuous' && fixings[fixings.length - 1] < expiry;

export function gridFor(process: Process, contract: Contract, wantedSteps: number): TimeGrid {
  const { fixings, expiry } = contract;
  const steps = hasStepBias(process, contract) ? wantedSteps : 1;
  if (fixings === 'continuous') return everyStepObserved(gridIn(process.market, [expiry], steps));
  return gridIn(process.market, hasTail(contract) ? [...fixings, expiry] : fixings, steps);
}

/** Plans with one key have the same formulas. */
export const keyOf = ({ process, contract, scales }: Plan): string =>
  `${process.key} ${contract.key} ${hasTail(contract)} ${scales?.length}`;

export function valuesOf({ process, contract, grid, seed, scales }: Plan): KernelValues {
  return {
    ...process.values(grid),
    ...contract.values,
    ...seedParameters(seed),
    ...(scales && { scales }),
    [NUMBER_OF_FIXINGS]: observedDates(grid).length - Number(hasTail(contract)),
  };
}

/** The options for the part of a job between two fractions of its progress. */
export function during(options: RunOptions, from: number, to: number): RunOptions {
  const { onProgress } = options;
  return {
    ...options,
    onProgress: onProgress && ((done) => onProgress(Math.min(from + (to - from) * done, to))),
  };
}

/** Gives the options for the next part of a job of unknown length, which takes `share` of the progress left. */
export type Rounds = (share: number) => RunOptions;

export function roundsOf(options: RunOptions): Rounds {
  let done = 0;
  return (share) => during(options, done, (done += (1 - done) * share));
}

export function notFinite(field: 'model' | 'product', count: number, paths: number): InputError {
  const what = field === 'model' ? 'A state of the model' : "The product's payoff";
  const advice =
    field === 'model'
      ? NOT_FINITE_ADVICE
      : 'Look for a root or logarithm of a negative number, a division by zero or an overflow in its formulas.';
  return new InputError(`${what} is NaN or infinite on ${count} of ${paths} paths. ${advice}`, { field });
}
