import type { AxisScale } from '../chebyshev/scale.js';
import { stieltjes } from '../linear/orthonormal.js';
import { rebased } from './cores.js';
import { expansions } from './nodes.js';
import type { Core } from './train.js';
import type { BasisRows } from './values.js';

const MOST_DEGREE = 24;
/** A polynomial that is this large somewhere in the domain, and about 1 on the rows, cannot be fitted from them. */
const MOST_GROWTH = 1e4;

/** Polynomials in one warped input that are orthonormal on its column, which keeps least squares well conditioned. */
export class TableBasis {
  /** How many the column supports. */
  readonly most: number;
  readonly #recurrence = new Float64Array(2 * MOST_DEGREE);

  constructor(
    private readonly input: number,
    private readonly scale: AxisScale,
    columns: readonly Float64Array[],
  ) {
    const reached = stieltjes(
      columns[input].map((x) => scale.toUnit(x)),
      this.#recurrence,
    );
    const { values, stride } = this.#atUnits(Float64Array.of(-1, 1), reached + 1);
    const wild = values
      .subarray(0, stride)
      .findIndex((value, k) => Math.hypot(value, values[stride + k]) > MOST_GROWTH);
    this.most = wild < 0 ? stride : wild;
  }

  at(columns: readonly Float64Array[], count: number): BasisRows {
    return this.#atUnits(
      columns[this.input].map((x) => this.scale.toUnit(x)),
      count,
    );
  }

  toChebyshev(core: Core): Core {
    const polynomial = (k: number) => (u: number) => this.#atUnits(Float64Array.of(u), k + 1).values[k];
    return rebased(
      core,
      expansions(
        Array.from({ length: core.count }, (_, k) => polynomial(k)),
        core.count,
      ),
    );
  }

  #atUnits(units: Float64Array, stride: number): BasisRows {
    const recurrence = this.#recurrence;
    const values = new Float64Array(units.length * stride);
    units.forEach((u, row) => {
      let current = (values[row * stride] = 1);
      let before = 0;
      for (let k = 1; k < stride; k++) {
        const next = ((u - recurrence[2 * k - 2]) * current - before) / recurrence[2 * k - 1];
        before = recurrence[2 * k - 1] * current;
        values[row * stride + k] = current = next;
      }
    });
    return { values, stride };
  }
}
