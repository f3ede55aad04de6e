// A tensor train is a product of matrices, one for each input, whose entries are polynomials in that input.
import { floatTensor } from '@kolmo/io/model-file';
import { InputError } from '@kolmo/kernel/errors';
import { AxisScale, type Warp } from '../chebyshev/scale.js';
import { type FittedModel } from '../model.js';

/** `data[(a * count + k) * right + b]` multiplies polynomial k in row a and column b of the matrix. */
export interface Core {
  readonly left: number;
  readonly count: number;
  readonly right: number;
  readonly data: Float64Array;
}

export const coefficientsIn = (cores: readonly Core[]): number =>
  cores.reduce((sum, { data }) => data.reduce((count, value) => (value === 0 ? count : count + 1), sum), 0);

/** A basis has two at least. */
export const polynomialCount = ({ count }: Core): number => Math.max(count, 2);

export interface Link {
  /** The place of this core's input in a point. */
  readonly input: number;
  readonly scale: AxisScale;
  readonly core: Core;
}

/** A core without the zeros that rounding left. A term is a row of the matrix with one of the polynomials. */
export interface Staircase {
  /** The row and the degree of each term. Those that reach the most columns come first. */
  readonly rows: Int32Array;
  readonly degrees: Int32Array;
  /** For each band of columns, the weights of the terms that reach it, term by term. */
  readonly bands: readonly Float64Array[];
}

export function staircaseOf({ left, count, right, data }: Core, band: number): Staircase {
  const reach = Array.from(
    { length: left * count },
    (_, term) => 1 + data.subarray(term * right, (term + 1) * right).findLastIndex((value) => value !== 0),
  );
  const ranked = [...reach.keys()].sort((a, b) => reach[b] - reach[a]);
  // One term at least, since a kernel has no empty vectors.
  const beyond = (column: number): number[] => ranked.filter((term, at) => at === 0 || reach[term] > column);
  const terms = beyond(0);
  return {
    rows: Int32Array.from(terms, (term) => Math.floor(term / count)),
    degrees: Int32Array.from(terms, (term) => term % count),
    bands: Array.from({ length: Math.ceil(right / band) }, (_, number) => {
      const first = number * band;
      const weights = new Float64Array(beyond(first).length * band);
      for (let at = 0; at < weights.length; at += band) {
        const row = terms[at / band] * right;
        weights.set(data.subarray(row + first, row + Math.min(first + band, right)), at);
      }
      return weights;
    }),
  };
}

/** A saved tensor train, checked. */
export function linksOf(model: FittedModel): Link[] {
  const { domain, scaling, tensors } = model;
  const { warps, order } = (scaling ?? {}) as { warps?: Warp[]; order?: number[] };
  const isPerInput = <Item>(list?: Item[]): list is Item[] =>
    Array.isArray(list) && list.length === domain.length;
  if (!isPerInput(warps) || !isPerInput(order) || !domain.every((_, input) => order.includes(input)))
    throw new InputError('its scaling must have a warp and a place in the order for each input.');
  let rank = 1;
  return order.map((input, place) => {
    const name = `core${place}`;
    const data = floatTensor(model, name, [rank, -1, place === order.length - 1 ? 1 : -1]);
    const [left, count, right] = tensors[name].shape;
    if (data.length === 0) throw new InputError(`its tensor ${name} is empty.`);
    rank = right;
    return { input, scale: new AxisScale(domain[input], warps[input]), core: { left, count, right, data } };
  });
}
