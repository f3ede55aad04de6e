// Prices as cubic B-splines in the strike. Their coefficients are the prices of a distribution with all its mass on
// the nodes, so a spline is convex if no mass is negative, and lies above another if its coefficients do.

/** Knots beyond the outermost nodes that may hold mass, so that every spline ends at exactly 0. */
const PADDING = 4;

export class Mesh {
  readonly knots: Float64Array;
  /** The Greville points, one of which is 1. */
  readonly nodes: Float64Array;
  readonly centre: number;
  /** The outermost nodes with mass. */
  readonly first: number = PADDING;
  readonly last: number;
  /** The weights of four coefficients, as the latest `locate` left them. */
  readonly basis: Float64Array = new Float64Array(4);
  private readonly shift: number;

  /** Log-strikes are `core` sinh(j `step`) out to `reach` each way: even within the core and geometric beyond. */
  constructor(
    private readonly core: number,
    private readonly step: number,
    reach: number,
  ) {
    const centre = Math.ceil(Math.asinh(reach / core) / step) + PADDING;
    const raw = (j: number): number => Math.exp(core * Math.sinh((j - centre) * step));
    const greville = (j: number): number => (raw(j - 1) + raw(j) + raw(j + 1)) / 3;
    this.centre = centre;
    this.last = 2 * centre - PADDING;
    this.shift = greville(centre);
    this.knots = Float64Array.from({ length: 2 * centre + 1 }, (_, j) => raw(j) / this.shift);
    this.nodes = this.knots.map((_, j) => greville(j) / this.shift);
  }

  /** The knot interval that holds `x`, or -1 where all splines vanish. */
  intervalOf(x: number): number {
    const j = this.centre + Math.floor(Math.asinh(Math.log(x * this.shift) / this.core) / this.step);
    return j >= this.first - 1 && j <= this.last ? j : -1;
  }

  /** As `intervalOf`, and fills `basis` for the coefficients from the one before the interval on. */
  locate(x: number): number {
    const j = this.intervalOf(x);
    if (j < 0) return j;
    const { basis, knots } = this;
    basis[0] = 1;
    for (let degree = 1; degree <= 3; degree++) {
      let carried = 0;
      for (let m = 0; m < degree; m++) {
        const left = knots[j + m + 1 - degree];
        const right = knots[j + m + 1];
        const part = basis[m] / (right - left);
        basis[m] = carried + (right - x) * part;
        carried = (x - left) * part;
      }
      basis[degree] = carried;
    }
    return j;
  }

  /** The option out of the money at `x`, from the time values at the nodes. */
  value(values: Float64Array, x: number): number {
    const j = this.locate(x);
    if (j < 0) return 0;
    const side = x >= 1 ? 1 : -1;
    let total = 0;
    for (let m = 0; m < 4; m++) {
      total += this.basis[m] * (values[j - 1 + m] + Math.max(side * (1 - this.nodes[j - 1 + m]), 0));
    }
    return total;
  }

  density(masses: Float64Array, x: number): number {
    const j = this.intervalOf(x);
    if (j < 0) return 0;
    const { knots } = this;
    const share = Math.min(Math.max((x - knots[j]) / (knots[j + 1] - knots[j]), 0), 1);
    const atKnot = (m: number): number => (2 * masses[m]) / (knots[m + 1] - knots[m - 1]);
    return (1 - share) * atKnot(j) + share * atKnot(j + 1);
  }

  /** Time values at the nodes. Summing inwards from each end keeps the digits of the tails. */
  valuesOf(masses: Float64Array): Float64Array {
    const { nodes, first, last, centre } = this;
    const values = new Float64Array(nodes.length);
    for (let j = first, below = 0; j < centre; j++) {
      below += masses[j];
      values[j + 1] = values[j] + below * (nodes[j + 1] - nodes[j]);
    }
    for (let j = last, above = 0; j > centre; j--) {
      above += masses[j];
      values[j - 1] = values[j] + above * (nodes[j] - nodes[j - 1]);
    }
    return values;
  }
}
