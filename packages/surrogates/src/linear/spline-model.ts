import { floatTensor } from '@kolmo/io/model-file';
import { InputError } from '@kolmo/kernel/errors';
import type { Axis } from '../domain.js';
import { type Evaluator, type FittedModel, type ModelKind } from '../model.js';

/** Six times the four uniform cubic B-splines on one segment, by ascending power of the position in it. */
export const PIECES = [
  [1, -3, 3, -1],
  [4, 0, -6, 3],
  [1, 3, 3, -3],
  [0, 0, 0, 1],
];

/**
 * Products of cubic B-splines on equal segments, `counts[i]` of them along input i, the last varying fastest.
 * A count of 1 leaves an input out.
 */
export class SplineBasis {
  readonly size: number;
  /** Where the 4^inputs products that are not zero lie, from the first of them. */
  readonly offsets: Int32Array;
  readonly weights: Float64Array;

  constructor(
    private readonly axes: readonly Axis[],
    private readonly counts: readonly number[],
  ) {
    this.size = counts.reduce((size, count) => size * count);
    this.offsets = Int32Array.from(offsetsOf(counts));
    this.weights = new Float64Array(this.offsets.length);
  }

  /** Sets `weights`, differentiated along the inputs `a` and `b` (-1 for none), and returns the first position. */
  moveTo(x: Float64Array, a: number, b: number): number {
    const { axes, counts, weights } = this;
    let first = 0;
    weights[0] = 1;
    for (let i = 0, filled = 1; i < axes.length; i++) {
      if (counts[i] === 1) {
        if (i === a || i === b) weights.fill(0);
        continue;
      }
      const gain = (counts[i] - 3) / (axes[i].max - axes[i].min);
      const position = (x[i] - axes[i].min) * gain;
      const segment = Math.max(0, Math.min(Math.floor(position), counts[i] - 4));
      const t = position - segment;
      const order = Number(i === a) + Number(i === b);
      first = first * counts[i] + segment;
      for (let k = 3; k >= 0; k--) {
        const c = PIECES[k];
        let piece = c[0] + t * (c[1] + t * (c[2] + t * c[3]));
        if (order === 1) piece = gain * (c[1] + t * (2 * c[2] + 3 * t * c[3]));
        if (order === 2) piece = gain * gain * (2 * c[2] + 6 * t * c[3]);
        for (let j = 0; j < filled; j++) weights[k * filled + j] = (weights[j] * piece) / 6;
      }
      filled *= 4;
    }
    return first;
  }
}

/** In the order of the weights, in which the first input varies fastest. */
export function offsetsOf(counts: readonly number[]): number[] {
  return counts.reduce(
    (offsets, count) =>
      count === 1 ? offsets : PIECES.flatMap((_, k) => offsets.map((at) => at * count + k)),
    [0],
  );
}

class SplineEvaluator extends SplineBasis implements Evaluator {
  readonly #coefficients: Float64Array;

  constructor(model: FittedModel) {
    const { counts, coefficients } = splineOf(model);
    super(model.domain, counts);
    this.#coefficients = coefficients;
  }

  value(x: Float64Array): number {
    return this.#derivative(x, -1, -1);
  }

  gradient(x: Float64Array, out: Float64Array): void {
    for (let i = 0; i < x.length; i++) out[i] = this.#derivative(x, i, -1);
  }

  hessian(x: Float64Array, out: Float64Array): void {
    for (let at = 0; at < out.length; at++)
      out[at] = this.#derivative(x, Math.floor(at / x.length), at % x.length);
  }

  #derivative(x: Float64Array, a: number, b: number): number {
    const { offsets, weights } = this;
    const first = this.moveTo(x, a, b);
    let sum = 0;
    for (let k = 0; k < offsets.length; k++) sum += weights[k] * this.#coefficients[first + offsets[k]];
    return sum;
  }
}

export function splineOf(model: FittedModel): { counts: readonly number[]; coefficients: Float64Array } {
  const coefficients = floatTensor(
    model,
    'coefficients',
    model.domain.map(() => -1),
  );
  const counts = model.tensors.coefficients.shape;
  if (counts.some((count) => count < 4 && count !== 1))
    throw new InputError('a spline has 1 or at least 4 coefficients along each input.');
  return { counts, coefficients };
}

export const splineModel: ModelKind = { name: 'spline', evaluator: (model) => new SplineEvaluator(model) };
