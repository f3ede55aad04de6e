import { InputError } from '@kolmo/kernel/errors';
import { byName, type Named, type Point, type Points } from './domain.js';
import { PointReader } from './point-reader.js';
import type { Batch, Failure, Predictor } from './predictor.js';
import { callPricer, forEachIndex, type Pricer, type RunOptions } from './pricer.js';

export interface FallbackBatch extends Batch {
  /** The rows that the real pricer answered, ascending. */
  readonly fallbackRows: number[];
}

export interface Fallback<Name extends string = string> {
  predict(point: Point<Name>): Promise<number>;
  predictBatch(points: Points<Name>, options?: Omit<RunOptions, 'onProgress'>): Promise<FallbackBatch>;
}

export function withFallback<Name extends string>(
  surrogate: Predictor<Name>,
  pricer: Pricer<Name>,
): Fallback<Name> {
  const { inputs, domain } = surrogate;
  const reader = new PointReader(
    inputs.map((name) => ({ name, min: domain[name][0], max: domain[name][1] })),
  );
  const lastRead = (): Named<Name> => byName(inputs, (i) => reader.x[i]);

  return {
    async predict(point) {
      const refusal = reader.read(point);
      if (refusal?.cause === 'invalid') throw new InputError(refusal.reason);
      return surrogate.contains(point)
        ? surrogate.predict(point)
        : (await callPricer(pricer, lastRead())).value;
    },

    async predictBatch(points, options = {}) {
      const { values, failures: refused } = surrogate.predictBatch(points);
      const rows = reader.rows(points);
      const failures: Failure[] = refused.filter(({ cause }) => cause !== 'outside');
      // Read before the first await, after which the caller may be refilling its columns.
      const outside = refused
        .filter(({ cause }) => cause === 'outside')
        .map((failure) => {
          rows.read(failure.row);
          return { ...failure, point: lastRead() };
        });
      await forEachIndex(outside.length, options, async (index) => {
        const { row, reason, point } = outside[index];
        try {
          values[row] = (await callPricer(pricer, point)).value;
        } catch (error) {
          const message = error instanceof Error ? error.message : String(error);
          failures.push({ row, cause: 'pricer', reason: `${reason} The fallback failed: ${message}` });
        }
      });
      return {
        values,
        failures: failures.sort((a, b) => a.row - b.row),
        fallbackRows: outside.map(({ row }) => row).filter((row) => !Number.isNaN(values[row])),
      };
    },
  };
}
