import type { AxisScale } from './scale.js';

/** The Chebyshev polynomials of one input. */
export class Basis {
  /** T_k and its first and second derivatives in the input, at the current point. */
  readonly basis: readonly Float64Array[];

  /** `count` is at least 2. */
  constructor(
    readonly input: number,
    private readonly scale: AxisScale,
    count: number,
  ) {
    this.basis = [0, 1, 2].map(() => new Float64Array(count));
  }

  setValues(x: Float64Array): Float64Array {
    const values = this.basis[0];
    const u = this.scale.toUnit(x[this.input]);
    let previous = (values[0] = 1);
    let current = (values[1] = u);
    for (let k = 2; k < values.length; k++) {
      const next = (values[k] = 2 * u * current - previous);
      previous = current;
      current = next;
    }
    return values;
  }

  /** Differentiates T_k = 2 u T_(k-1) - T_(k-2), with u a function of the input. */
  setDerivatives(x: Float64Array, order: number): void {
    const values = this.setValues(x);
    const first = this.basis[1];
    const second = this.basis[2];
    const u = values[1];
    const slope = (first[1] = this.scale.slope(x[this.input]));
    for (let k = 2; k < values.length; k++)
      first[k] = 2 * (slope * values[k - 1] + u * first[k - 1]) - first[k - 2];
    if (order < 2) return;
    const curvature = (second[1] = this.scale.curvature(x[this.input]));
    for (let k = 2; k < values.length; k++) {
      second[k] =
        2 * (curvature * values[k - 1] + 2 * slope * first[k - 1] + u * second[k - 1]) - second[k - 2];
    }
  }
}
