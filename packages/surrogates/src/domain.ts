import { didYouMean, quote } from '@kolmo/kernel/messages';
import { InputError } from '@kolmo/kernel/errors';

/**
 * `[min, max]` for each named input, ends included: `{ spot: [80, 120], maturity: [0.25, 2] }`. Not a tuple type,
 * which would refuse a domain kept in a plain `const`.
 */
export type Domain<Name extends string = string> = Readonly<Record<Name, readonly number[]>>;

/** One number for each input. */
export type Named<Name extends string = string> = Record<Name, number>;

/** By name, or in the order of the domain. */
export type Point<Name extends string = string> = Readonly<Named<Name>> | ArrayLike<number>;

export type Columns<Name extends string = string> = Record<Name, Float64Array>;

/** Many points: a column for each input (the faster form), or a list. */
export type Points<Name extends string = string> =
  | Readonly<Record<Name, ArrayLike<number>>>
  | readonly Point<Name>[];

export interface Axis {
  readonly name: string;
  readonly min: number;
  readonly max: number;
}

export function axesOf(domain: Domain): Axis[] {
  if (typeof domain !== 'object' || domain === null || Array.isArray(domain) || !Object.keys(domain).length) {
    throw new InputError(
      `domain must give each input's range, like { spot: [80, 120] }, got ${quote(domain)}.`,
      { field: 'domain' },
    );
  }
  return Object.entries(domain).map(([name, range]) => {
    const field = `domain.${name}`;
    if (name === '__proto__') throw new InputError(`${field}: choose another name.`, { field });
    const isPair = Array.isArray(range) && range.length === 2;
    const [min, max] = isPair ? range : [NaN, NaN];
    if (!(Number.isFinite(min) && Number.isFinite(max) && min < max && max - min < Infinity)) {
      const given = isPair ? `[${quote(min)}, ${quote(max)}]` : quote(range);
      const fix = min === max ? ' Leave out an input that does not vary.' : '';
      throw new InputError(`${field} must be [min, max] with min below max, got ${given}.${fix}`, { field });
    }
    return { name, min, max };
  });
}

export function domainOf(axes: readonly Axis[]): Domain {
  return Object.fromEntries(axes.map(({ name, min, max }) => [name, [min, max]]));
}

export function byName<Name extends string, Value>(
  names: readonly Name[],
  value: (index: number) => Value,
): Record<Name, Value> {
  const named = {} as Record<Name, Value>;
  for (let i = 0; i < names.length; i++) named[names[i]] = value(i);
  return named;
}

export function describePoint(point: Readonly<Named>): string {
  return Object.entries(point)
    .map(([name, value]) => `${name} ${value}`)
    .join(', ');
}

/** Ignoring a name would let the caller believe that the answer depends on it. */
export function unknownName(given: object, names: readonly string[]): string | undefined {
  const stranger = Object.keys(given).find((key) => !names.includes(key));
  if (stranger === undefined) return undefined;
  return `${quote(stranger)} is not an input. ${didYouMean(stranger, names) || `The inputs are ${names.join(', ')}.`}`;
}
