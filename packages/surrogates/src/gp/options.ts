// The learner's settings as users write them, and their meaning on a domain.
import { InputError } from '@kolmo/kernel/errors';
import { quote } from '@kolmo/kernel/messages';
import { checkSettings, oneOf, positiveNumber } from '@kolmo/kernel/settings';
import type { Axis } from '../domain.js';
import { FAMILIES, type FamilyName } from './families.js';
import type { Limit } from './process.js';
import type { Trend } from './trend.js';

export interface FamilySpec {
  readonly type: FamilyName;
  /** The inputs that it depends on. Default: all. */
  readonly inputs?: readonly string[];
  /** Fixes these length scales, in each input's own unit. The others are learned. */
  readonly lengthScales?: Readonly<Record<string, number>>;
  /** Fixes the prior variance, in the labels' unit squared. */
  readonly variance?: number;
}

export type CovarianceSpec =
  | FamilyName
  | FamilySpec
  | { readonly sum: readonly CovarianceSpec[] }
  | { readonly product: readonly CovarianceSpec[] };

const SHAPES = {
  increasing: (i: number): Limit => ({ by: [i], min: 0 }),
  decreasing: (i: number): Limit => ({ by: [i], max: 0 }),
  convex: (i: number): Limit => ({ by: [i, i], min: 0 }),
  concave: (i: number): Limit => ({ by: [i, i], max: 0 }),
};

/** Each shape lists the inputs along which it holds. */
export type Constraints = Readonly<Partial<Record<keyof typeof SHAPES, readonly string[]>>> & {
  /** `[min, max]` for the derivative by each named input. */
  readonly slopes?: Readonly<Record<string, readonly number[]>>;
};

export interface GaussianProcessOptions {
  /** Default `matern52`. */
  readonly covariance?: CovarianceSpec;
  /** Default `constant`. */
  readonly trend?: Trend;
  /** A label's standard deviation, beyond any standard error given with it. By default it is learned. */
  readonly noise?: number;
  /** The most points to keep. A larger table gets a sparse fit on this many. Default: 1,000 above 2,000 points. */
  readonly centres?: number;
  readonly constraints?: Constraints;
}

const MOST_FACTORS = 32;

function listOf<Item>(field: string, list: readonly Item[]): readonly Item[] {
  if (Array.isArray(list) && list.length > 0) return list;
  throw new InputError(`${field} must be a list that is not empty, got ${quote(list)}.`, { field });
}

/** Multiplies out to a sum of products. */
export function expand(spec: CovarianceSpec): FamilySpec[][] {
  if (typeof spec === 'string') return expand({ type: spec });
  const key = ['sum', 'product'].find((name) => Object.hasOwn(spec ?? {}, name));
  checkSettings('covariance', spec, key ? [key] : ['type', 'inputs', 'lengthScales', 'variance']);
  if ('sum' in spec) return limited(listOf('covariance.sum', spec.sum).flatMap(expand));
  if ('product' in spec) {
    const parts = listOf('covariance.product', spec.product).map(expand);
    return parts.reduce((left, right) => limited(left.flatMap((a) => right.map((b) => [...a, ...b]))));
  }
  oneOf('covariance', spec.type, Object.keys(FAMILIES));
  if (spec.inputs !== undefined) listOf('covariance.inputs', spec.inputs);
  if (spec.variance !== undefined) positiveNumber('covariance.variance', spec.variance);
  return [[spec]];
}

function limited(terms: FamilySpec[][]): FamilySpec[][] {
  if (terms.flat().length <= MOST_FACTORS) return terms;
  throw new InputError(`covariance has more than ${MOST_FACTORS} factors once multiplied out.`, {
    field: 'covariance',
  });
}

const positionOf = (field: string, name: string, axes: readonly Axis[]): number => {
  const names = axes.map((axis) => axis.name);
  return names.indexOf(oneOf(field, name, names));
};

/** A factor's rate for each input: 0 where it ignores the input, and NaN where the rate is to be learned. */
export function ratesOf({ inputs, lengthScales = {} }: FamilySpec, axes: readonly Axis[]): number[] {
  const used = inputs ?? axes.map(({ name }) => name);
  for (const name of used) positionOf('covariance.inputs', name, axes);
  checkSettings('covariance.lengthScales', lengthScales, used);
  return axes.map(({ name, min, max }) => {
    if (!Object.hasOwn(lengthScales, name)) return used.includes(name) ? NaN : 0;
    return ((max - min) / positiveNumber(`covariance.lengthScales.${name}`, lengthScales[name])) ** 2;
  });
}

/** In the user's units. */
export function limitsOf(constraints: Constraints, axes: readonly Axis[]): Limit[] {
  checkSettings('constraints', constraints, [...Object.keys(SHAPES), 'slopes']);
  const shapes = Object.entries(SHAPES).flatMap(([shape, limit]) => {
    const [field, names] = [`constraints.${shape}`, constraints[shape as keyof typeof SHAPES]];
    return names === undefined
      ? []
      : listOf(field, names).map((name) => limit(positionOf(field, name, axes)));
  });
  const slopes = Object.entries(constraints.slopes ?? {}).map(([name, range]): Limit => {
    const field = `constraints.slopes.${name}`;
    const [min, max] = Array.isArray(range) && range.length === 2 ? range : [];
    if (!(typeof min === 'number' && typeof max === 'number' && min < max))
      throw new InputError(`${field} must be [min, max] with min below max, got ${quote(range)}.`, { field });
    const by = [positionOf('constraints.slopes', name, axes)];
    return { by, ...(min > -Infinity && { min }), ...(max < Infinity && { max }) };
  });
  return [...shapes, ...slopes];
}
