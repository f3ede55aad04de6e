// Finds the parameters that the quotes leave open.
import { list } from '@kolmo/kernel/messages';
import { symmetricEigen } from '@kolmo/math';
import type { ParameterRange } from './model.js';

/** A parameter is open if it can move by half its size, others adjusting, within this much volatility (RMS). */
const UNSEEN_VOLATILITY = 1e-4;

export interface FreeParameter extends ParameterRange {
  readonly name: string;
  readonly value: number;
  /** The derivative of each quote's model volatility in this parameter. */
  readonly slopes: Float64Array;
}

function meanProduct(a: Float64Array, b: Float64Array): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i] * b[i];
  return total / a.length;
}

/** For each parameter, the least RMS change in volatility that goes with moving it by half its size. */
function leastEffects(free: readonly FreeParameter[]): number[] {
  const moves = free.map(({ value, scale }) => 0.5 * Math.max(Math.abs(value), scale));
  const normal = free.flatMap((a, i) =>
    free.map((b, j) => moves[i] * moves[j] * meanProduct(a.slopes, b.slopes)),
  );
  if (free.length === 0 || !normal.every(Number.isFinite)) return free.map(() => 0);
  const { values, vectors } = symmetricEigen(normal);
  const rounding = Number.EPSILON * values.at(-1)! + Number.MIN_VALUE;
  return free.map(
    (_, j) =>
      values.reduce((total, value, k) => total + vectors[k][j] ** 2 / Math.max(value, rounding), 0) ** -0.5,
  );
}

export function identify(
  free: readonly FreeParameter[],
  expiries: number,
): { unidentified: string[]; notes: string[] } {
  const effects = leastEffects(free);
  const lacksExpiries = ({ expiriesNeeded = 1 }: FreeParameter): boolean => expiries < expiriesNeeded;
  const unidentified = free
    .filter((parameter, j) => lacksExpiries(parameter) || effects[j] < UNSEEN_VOLATILITY)
    .map(({ name }) => name);
  if (unidentified.length === 0) return { unidentified, notes: [] };
  const subject = `${list(unidentified, Infinity)} ${unidentified.length > 1 ? 'are' : 'is'} not identified`;
  const note = free.some(lacksExpiries)
    ? `${subject} by ${expiries === 1 ? 'a single expiry' : `${expiries} expiries`}. Add expiries, or fix a parameter.`
    : `${subject}: quite different values fit these quotes as well. Add strikes or expiries, or fix a parameter.`;
  return { unidentified, notes: [note] };
}
