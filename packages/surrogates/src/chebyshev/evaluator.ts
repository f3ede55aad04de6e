import type { Evaluator, ModelKind } from '../model.js';
import { Basis } from './basis.js';
import type { AxisScale } from './scale.js';
import { seriesOf, type Series } from './series.js';

/** Summing out one input. */
class Stage extends Basis {
  readonly result: Float64Array;

  constructor(input: number, scale: AxisScale, count: number, rows: number) {
    super(input, scale, count);
    this.result = new Float64Array(rows);
  }
}

class ChebyshevEvaluator implements Evaluator {
  private readonly stages: Stage[];
  private readonly coefficients: Float64Array;

  constructor({ axes, coefficients }: Series) {
    let rows = coefficients.length;
    this.stages = axes.map(({ input, scale, count }) => new Stage(input, scale, count, (rows /= count)));
    this.coefficients = coefficients;
  }

  value(x: Float64Array): number {
    const { stages } = this;
    let partial = this.coefficients;
    for (let i = 0; i < stages.length; i++)
      partial = contract(partial, stages[i].setValues(x), stages[i].result);
    return partial[0];
  }

  gradient(x: Float64Array, out: Float64Array): void {
    for (const stage of this.stages) stage.setDerivatives(x, 1);
    this.descend(0, this.coefficients, 1, 0, 0, out);
  }

  hessian(x: Float64Array, out: Float64Array): void {
    for (const stage of this.stages) stage.setDerivatives(x, 2);
    this.descend(0, this.coefficients, 2, 0, 0, out);
  }

  /**
   * Shares out the `left` derivatives still to take among the remaining stages, in every way. Stages share their
   * partial sums, so a whole gradient costs about two values and a Hessian three. `cell` and `mirror` index `out`
   * by the inputs chosen so far, in both orders.
   */
  private descend(
    depth: number,
    partial: Float64Array,
    left: number,
    cell: number,
    mirror: number,
    out: Float64Array,
  ): void {
    const size = this.stages.length;
    const { basis, result, input } = this.stages[depth];
    const isLast = depth === size - 1;
    for (let taken = 0; taken <= left; taken++) {
      if (taken > 0) {
        mirror = input * (out.length / size) + cell;
        cell = cell * size + input;
      }
      if (isLast && taken < left) continue;
      contract(partial, basis[taken], result);
      if (isLast) out[cell] = out[mirror] = result[0];
      else this.descend(depth + 1, result, left - taken, cell, mirror, out);
    }
  }
}

/** Multiplies a row-major matrix by `basis`. Four rows at a time share each load and keep four sums in flight. */
function contract(matrix: Float64Array, basis: Float64Array, out: Float64Array): Float64Array {
  const count = basis.length;
  let row = 0;
  for (; row + 3 < out.length; row += 4) {
    let s0 = 0;
    let s1 = 0;
    let s2 = 0;
    let s3 = 0;
    for (let k = 0, at = row * count; k < count; k++, at++) {
      const weight = basis[k];
      s0 += weight * matrix[at];
      s1 += weight * matrix[at + count];
      s2 += weight * matrix[at + 2 * count];
      s3 += weight * matrix[at + 3 * count];
    }
    out[row] = s0;
    out[row + 1] = s1;
    out[row + 2] = s2;
    out[row + 3] = s3;
  }
  for (; row < out.length; row++) {
    let sum = 0;
    for (let k = 0; k < count; k++) sum += basis[k] * matrix[row * count + k];
    out[row] = sum;
  }
  return out;
}

export const chebyshevModel: ModelKind = {
  name: 'chebyshev',
  evaluator: (model) => new ChebyshevEvaluator(seriesOf(model)),
};
