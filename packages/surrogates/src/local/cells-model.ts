import { floatTensor } from '@kolmo/io/model-file';
import { InputError } from '@kolmo/kernel/errors';
import { type Evaluator, type FittedModel, type ModelKind } from '../model.js';

/** The first input is cut into `slices`, each of those into `slices` along the second input, and so on. */
export interface Cells {
  readonly slices: number;
  /** For each input, [cells so far, slices]: where each slice starts. The first start is never read. */
  readonly starts: readonly Float64Array[];
  /** [cells, 1 + inputs]: the value at the origin, and the slopes. */
  readonly planes: Float64Array;
}

/** The part of `cell` that holds `x`, by bisection. */
export function subcell(starts: Float64Array, slices: number, cell: number, x: number): number {
  let low = cell * slices;
  for (let high = low + slices - 1; low < high;) {
    const middle = (low + high + 1) >> 1;
    if (x >= starts[middle]) low = middle;
    else high = middle - 1;
  }
  return low;
}

export function cellsEvaluator({ slices, starts, planes }: Cells): Evaluator {
  const planeAt = (x: Float64Array): number => {
    let cell = 0;
    for (let i = 0; i < x.length; i++) cell = subcell(starts[i], slices, cell, x[i]);
    return cell * (x.length + 1);
  };
  return {
    value(x) {
      const at = planeAt(x);
      let sum = planes[at];
      for (let i = 0; i < x.length; i++) sum += planes[at + 1 + i] * x[i];
      return sum;
    },
    gradient(x, out) {
      const at = planeAt(x);
      for (let i = 0; i < x.length; i++) out[i] = planes[at + 1 + i];
    },
  };
}

export function cellsOf(model: FittedModel): Cells {
  const inputs = model.domain.length;
  const slices = floatTensor(model, 'starts_0', [1, -1]).length;
  if (slices === 0) throw new InputError('it has no cells.');
  return {
    slices,
    starts: model.domain.map((_, i) => floatTensor(model, `starts_${i}`, [slices ** i, slices])),
    planes: floatTensor(model, 'planes', [slices ** inputs, inputs + 1]),
  };
}

export const cellsModel: ModelKind = {
  name: 'piecewise-linear',
  evaluator: (model) => cellsEvaluator(cellsOf(model)),
};
