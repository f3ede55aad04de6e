// From what a user says about their position to the number of a regime.
import { InputError } from '@kolmo/kernel/errors';
import { validate } from '@kolmo/market';
import * as z from 'zod';
import type { DecisionProblem, Position } from '../problem.js';

/** 0 for the same entry, and infinite for entries that cannot be compared. */
function distance(given: unknown, known: number | string | undefined): number {
  if (typeof given !== 'number' || typeof known !== 'number') return given === known ? 0 : Infinity;
  const apart = Math.abs(given - known);
  return apart <= 1e-9 * Math.abs(known) ? 0 : apart;
}

/** The first regime whose position has the given entries. */
function regimeOf(
  given: number | Position,
  { regimes, positions }: Pick<DecisionProblem, 'regimes' | 'positions'>,
): number {
  if (typeof given !== 'object' || !positions)
    return validate(
      z
        .int()
        .min(0)
        .max(regimes - 1),
      given,
      'regime',
    );
  const distances = positions.map((position) =>
    Object.entries(given).reduce((total, [name, value]) => total + distance(value, position[name]), 0),
  );
  const nearest = distances.reduce((best, each, k) => (each < distances[best] ? k : best), 0);
  if (distances[nearest] === 0) return nearest;
  const message = `regime must be one of the policy's positions, such as ${JSON.stringify(positions[nearest])}, got ${JSON.stringify(given)}.`;
  throw new InputError(message, { field: 'regime' });
}

export function regimesOf(
  given: number | Position | Float64Array,
  rows: number,
  problem: Pick<DecisionProblem, 'regimes' | 'positions'>,
): Float64Array {
  if (!(given instanceof Float64Array)) return new Float64Array(rows).fill(regimeOf(given, problem));
  if (given.length !== rows)
    throw new InputError(`regime must have ${rows} numbers, got ${given.length}.`, { field: 'regime' });
  for (const regime of new Set(given)) regimeOf(regime, problem);
  return given;
}
