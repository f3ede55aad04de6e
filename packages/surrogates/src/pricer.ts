import { quote } from '@kolmo/kernel/messages';
import { InputError } from '@kolmo/kernel/errors';
import { pauser } from '@kolmo/kernel/pause';
import { describePoint, type Columns, type Named } from './domain.js';

/** A number, or an estimate such as a Monte Carlo result. */
export type Price = number | (({ readonly value: number } | { readonly price: number }) & Estimate);

interface Estimate {
  readonly standardError?: number;
  /** Derivatives by some or all of the inputs, for a learner that trains on them. */
  readonly gradient?: Readonly<Named>;
}

export type Pricer<Name extends string = string> = (point: Named<Name>) => Price | Promise<Price>;

export interface Labels {
  readonly values: ArrayLike<number>;
  readonly standardErrors?: ArrayLike<number>;
  /** A column of derivatives by each of some inputs, for a learner that trains on them. */
  readonly gradients?: Readonly<Record<string, ArrayLike<number>>>;
}

/** Gets every point in one call, so that it can share work between them. */
export type BatchPricer<Name extends string = string> = (
  inputs: Columns<Name>,
  options: RunOptions,
) => ArrayLike<number> | Labels | Promise<ArrayLike<number> | Labels>;

export interface Progress {
  readonly stage: 'training' | 'fitting' | 'validation';
  readonly done: number;
  readonly total: number;
}

export interface RunOptions {
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
  /** Calls to an asynchronous `pricer` in flight at once. Default 1. */
  readonly concurrency?: number;
}

export async function callPricer<Name extends string>(
  pricer: Pricer<Name>,
  point: Named<Name>,
): Promise<{ value: number } & Estimate> {
  const price = await pricer(point);
  const isEstimate = typeof price === 'object' && price !== null;
  const value = isEstimate ? ('value' in price ? price.value : price.price) : price;
  if (!Number.isFinite(value)) {
    throw new InputError(
      `The pricer returned ${quote(value ?? price)} at ${describePoint(point)}. ` +
        'It must return a finite number, or { value, standardError }.',
      { field: 'pricer' },
    );
  }
  return isEstimate ? { value, standardError: price.standardError, gradient: price.gradient } : { value };
}

/** Runs `task` for each index, a few at a time, and starts no more after a failure or an abort. */
export async function forEachIndex(
  count: number,
  { signal, concurrency = 1 }: RunOptions,
  task: (index: number) => Promise<void>,
): Promise<void> {
  if (!Number.isInteger(concurrency) || concurrency < 1) {
    throw new InputError(`concurrency must be a positive whole number, got ${quote(concurrency)}.`, {
      field: 'concurrency',
    });
  }
  let next = 0;
  const work = async (): Promise<void> => {
    const pause = pauser(signal);
    try {
      while (next < count) {
        signal?.throwIfAborted();
        await task(next++);
        await pause();
      }
    } finally {
      next = count;
    }
  };
  await Promise.all(Array.from({ length: Math.min(concurrency, count) }, work));
}
