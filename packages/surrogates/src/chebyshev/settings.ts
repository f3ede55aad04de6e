import { InputError } from '@kolmo/kernel/errors';
import { quote } from '@kolmo/kernel/messages';
import { unknownName } from '../domain.js';

/** A setting given by input name, in the order of `names`. */
export function perInput<Value>(
  names: readonly string[],
  field: string,
  given: Readonly<Record<string, Value>> | undefined,
  usual: Value,
): Value[] {
  if (given === undefined) return names.map(() => usual);
  const isNamed = typeof given === 'object' && given !== null && !Array.isArray(given);
  const fault = isNamed ? unknownName(given, names) : `give them by input name, not as ${quote(given)}.`;
  if (fault) throw new InputError(`${field}: ${fault}`, { field });
  return names.map((name) => (Object.hasOwn(given, name) ? given[name] : usual));
}

export function defaultTolerance(values: Float64Array): number {
  const low = values.reduce((a, b) => Math.min(a, b));
  const high = values.reduce((a, b) => Math.max(a, b));
  // The second term is rounding, which is all that a constant leaves.
  return 1e-3 * (high - low) + 1e-10 * Math.abs(high);
}
