// Between what a user says about their position and the number of a regime.
import { InputError } from '@kolmo/kernel/errors';
import { validate } from '@kolmo/market';
import * as z from 'zod';
import type { DecisionProblem, Position } from '../problem.js';

type Regimes = Pick<DecisionProblem, 'regimes' | 'positions' | 'isGraded'>;

/** 0 for the same entry, and infinite for entries that cannot be compared. */
function distance(given: unknown, known: number | string | undefined): number {
  if (typeof given !== 'number' || typeof known !== 'number') return given === known ? 0 : Infinity;
  const apart = Math.abs(given - known);
  return apart <= 1e-9 * Math.abs(known) ? 0 : apart;
}

/** Of graded regimes: the name of their one entry, and its value in the last. */
const gaugeOf = (positions: readonly Position[]): [name: string, full: number] =>
  Object.entries(positions[positions.length - 1])[0] as [string, number];

/** The first regime whose position has the given entries. */
function regimeOf(given: number | Position, { regimes, positions, isGraded }: Regimes): number {
  const top = regimes - 1;
  if (typeof given !== 'object' || !positions)
    return validate((isGraded ? z.number() : z.int()).min(0).max(top), given, 'regime');
  if (isGraded) {
    const [name, full] = gaugeOf(positions);
    return (
      top * (validate(z.strictObject({ [name]: z.number().min(0).max(full) }), given, 'regime')[name] / full)
    );
  }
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
  problem: Regimes,
): Float64Array {
  if (!(given instanceof Float64Array)) return new Float64Array(rows).fill(regimeOf(given, problem));
  if (given.length !== rows)
    throw new InputError(`regime must have ${rows} numbers, got ${given.length}.`, { field: 'regime' });
  for (const regime of new Set(given)) regimeOf(regime, problem);
  return given;
}

export function positionOf(regime: number, { regimes, positions, isGraded }: Regimes): Position | undefined {
  if (!isGraded || !positions || regime < 0) return positions?.[regime];
  const [name, full] = gaugeOf(positions);
  return { [name]: full * (regime / (regimes - 1)) };
}
