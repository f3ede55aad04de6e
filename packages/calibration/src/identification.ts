// Finds the parameters that the quotes leave open.
import { list } from '@kolmo/kernel/messages';
import type { ParameterRange } from './model.js';
import { inverseOf, normalMatrix } from './uncertainty.js';

export interface FreeParameter {
  readonly name: string;
  readonly value: number;
  readonly range: ParameterRange;
  /** The derivative of each quote's model volatility in this parameter. */
  readonly slopes: Float64Array;
}

/** For each parameter, the least RMS change in volatility that goes with moving it by half its size. */
function leastEffects(free: readonly FreeParameter[]): number[] {
  const inverse = inverseOf(normalMatrix(free.map(({ slopes }) => slopes)));
  return free.map(({ value, range, slopes }, j) => {
    const move = 0.5 * Math.max(Math.abs(value), range.scale);
    return inverse ? move / Math.sqrt(slopes.length * inverse[j * free.length + j]) : 0;
  });
}

/** A parameter is open if it can move by half its size, others adjusting, within `resolution` in volatility. */
export function identify(
  free: readonly FreeParameter[],
  countExpiries: () => number,
  resolution: number,
): { unidentified: string[]; notes: string[] } {
  const effects = leastEffects(free);
  const expiries = free.some(({ range }) => range.expiriesNeeded) ? countExpiries() : Infinity;
  const lacksExpiries = ({ range }: FreeParameter): boolean => expiries < (range.expiriesNeeded ?? 1);
  const unidentified = free
    .filter((parameter, j) => lacksExpiries(parameter) || effects[j] < resolution)
    .map(({ name }) => name);
  if (unidentified.length === 0) return { unidentified, notes: [] };
  const subject = `${list(unidentified, Infinity)} ${unidentified.length > 1 ? 'are' : 'is'} not identified`;
  const note = free.some(lacksExpiries)
    ? `${subject} by ${expiries === 1 ? 'a single expiry' : `${expiries} expiries`}. Add expiries, or fix a parameter.`
    : `${subject}: quite different values fit these quotes as well. Add quotes, or fix a parameter.`;
  return { unidentified, notes: [note] };
}
