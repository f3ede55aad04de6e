import { InputError } from '@kolmo/kernel/errors';
import type { FittedModel } from '../model.js';
import { AxisScale, type Warp } from './scale.js';

/** A saved Chebyshev model, checked and laid out for evaluation. */
export interface Series {
  /** In the order to sum them out. Taking the longest first leaves the least for the rest. */
  readonly axes: readonly { readonly input: number; readonly scale: AxisScale; readonly count: number }[];
  /** The first of `axes` varies fastest. */
  readonly coefficients: Float64Array;
}

export function seriesOf({ domain, scaling, tensors }: FittedModel): Series {
  const warps = (scaling as { warps?: Warp[] } | null | undefined)?.warps;
  const { shape, data } = tensors.coefficients ?? {};
  if (!Array.isArray(warps) || warps.length !== domain.length) {
    throw new InputError('its scaling must have a warp for each input.');
  }
  if (!(data instanceof Float64Array) || shape.length !== domain.length || shape.some((count) => count < 2)) {
    throw new InputError('its coefficients must be a float64 tensor with an axis for each input.');
  }
  if (!data.every(Number.isFinite)) throw new InputError('The Chebyshev coefficients are not all finite.');
  const order = shape.map((_, input) => input).sort((a, b) => shape[b] - shape[a]);
  return {
    axes: order.map((input) => ({
      input,
      scale: new AxisScale(domain[input], warps[input]),
      count: shape[input],
    })),
    coefficients: transposed(data, shape, order),
  };
}

export function stridesOf(shape: readonly number[]): number[] {
  return shape.map((_, axis) => shape.slice(axis + 1).reduce((stride, count) => stride * count, 1));
}

/** The tensor with its axes in `order`, the first varying fastest. */
function transposed(tensor: Float64Array, shape: readonly number[], order: readonly number[]): Float64Array {
  const strides = stridesOf(shape);
  return tensor.map((_, index) => {
    let rest = index;
    let source = 0;
    for (const axis of order) {
      source += (rest % shape[axis]) * strides[axis];
      rest = Math.floor(rest / shape[axis]);
    }
    return tensor[source];
  });
}
