// What a user should know before trusting a learned price.
import type { Validation } from '@kolmo/surrogates';
import type { CalibrateResult } from '../chain.js';
import { fitWarnings } from '../summary/chain.js';
import { significant } from '../summary/format.js';
import type { Input } from './settings.js';
import type { Point, Task } from './task.js';

export const describePoint = ({ spot, volatility, maturity }: Point): string =>
  `spot ${significant(spot)}, volatility ${significant(volatility, 3)}, maturity ${significant(maturity, 3)}`;

/** A miss further from the barrier than this share of it has another cause. */
const NEAR_BARRIER = 0.05;

function causeOfMiss({ product, box }: Task, worst: Point, unresolved: Input | undefined): string {
  const { barrier, extreme } = product as { barrier?: unknown; extreme?: unknown };
  const [name, level] = barrier === undefined ? ['extreme', extreme] : ['barrier', barrier];
  const isInBox = typeof level === 'number' && box.spot[0] < level && level < box.spot[1];
  if (isInBox && (unresolved === 'spot' || Math.abs(worst.spot / level - 1) < NEAR_BARRIER)) {
    return (
      `The price bends sharply at the ${name}, ${level}, which a polynomial cannot follow. ` +
      'Set "box" in the product file to keep the spot on one side of it.'
    );
  }
  const cause = unresolved
    ? `The grid ran out of nodes for the ${unresolved}.`
    : 'The simulation ran out of budget for more paths and steps.';
  return `${cause} Narrow "box" or raise "budget" in the product file.`;
}

export function learningWarnings(
  task: Task,
  calibration: CalibrateResult,
  { maxError, worst }: Validation<Input>,
  tolerance: number,
  unresolved: Input | undefined,
): string[] {
  const miss =
    `The surrogate misses its error target: its largest held-out error is ${significant(maxError, 3)}, at ` +
    `${describePoint(worst.point)}, and the target is ${significant(tolerance, 3)}. ${causeOfMiss(task, worst.point, unresolved)}`;
  return [...fitWarnings(calibration), ...(maxError > tolerance ? [miss] : [])];
}

export function taskNotes({ product, box, market }: Task, { quotes }: CalibrateResult): string[] {
  const notes: string[] = [];
  const longest = quotes.reduce((most, { expiry }) => Math.max(most, expiry), 0);
  if (longest < 0.95 * box.maturity[1]) {
    notes.push(
      `The fitted quotes end at ${significant(longest, 3)} years, so prices out to ${box.maturity[1]} years ` +
        'rest on the model and on extended curves, not on the market.',
    );
  }
  const terms = product as { strike?: unknown; barrier?: unknown; initial?: unknown };
  // With an initial level, strikes and barriers are performances.
  for (const name of terms.initial === undefined
    ? (['strike', 'barrier'] as const)
    : (['initial'] as const)) {
    const [level] = [terms[name]].flat();
    if (typeof level === 'number' && level > 0 && Math.abs(Math.log(level / market.spot)) > Math.log(3)) {
      notes.push(
        `The ${name} ${level} is far from the spot ${market.spot}. Levels are in the chain's own unit.`,
      );
    }
  }
  return notes;
}
