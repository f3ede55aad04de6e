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
  const { barrier } = product as { barrier?: unknown };
  const isInBox = typeof barrier === 'number' && box.spot[0] < barrier && barrier < box.spot[1];
  if (isInBox && (unresolved === 'spot' || Math.abs(worst.spot / barrier - 1) < NEAR_BARRIER)) {
    return (
      `The price bends sharply at the barrier, ${barrier}, which a polynomial cannot follow. ` +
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
  const { strike } = product as { strike?: unknown };
  if (typeof strike === 'number' && strike > 0 && Math.abs(Math.log(strike / market.spot)) > Math.log(3)) {
    notes.push(
      `The strike ${strike} is far from the spot ${market.spot}. Strikes are in the chain's own unit.`,
    );
  }
  return notes;
}
