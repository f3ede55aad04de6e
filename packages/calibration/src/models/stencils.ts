const CUBIC = 4;

/** For each of some points, the weights of the polynomial through the nodes nearest to it. */
export class Stencils {
  /** Point i has `count[i]` weights from `weights[4 i]` on, for the nodes from `first[i]` on. */
  readonly first: Int32Array;
  readonly count: Uint8Array;
  readonly weights: Float64Array;

  constructor(points: number) {
    this.first = new Int32Array(points);
    this.count = new Uint8Array(points);
    this.weights = new Float64Array(CUBIC * points);
  }

  /** Point `i` is a node. */
  copy(i: number, node: number): void {
    this.first[i] = node;
    this.count[i] = this.weights[CUBIC * i] = 1;
  }

  /** Point `i` is at `x` among rising `nodes`, which are numbered from `offset`. */
  place(i: number, nodes: readonly number[], x: number, offset: number = 0, most: number = CUBIC): void {
    const count = (this.count[i] = Math.min(most, nodes.length));
    let first = 0;
    while (first + count < nodes.length && nodes[first + (count >> 1)] < x) first++;
    this.first[i] = offset + first;
    for (let k = 0; k < count; k++) {
      let weight = 1;
      for (let m = first; m < first + count; m++)
        if (m !== first + k) weight *= (x - nodes[m]) / (nodes[first + k] - nodes[m]);
      this.weights[CUBIC * i + k] = weight;
    }
  }

  /** The value at point `i`, where node n has `values[at + n]`. */
  valueAt(i: number, values: ArrayLike<number>, at: number = 0): number {
    let total = 0;
    for (let k = 0, node = at + this.first[i]; k < this.count[i]; k++)
      total += this.weights[CUBIC * i + k] * values[node + k];
    return total;
  }

  /** A run of values at the points for each run of values at the `nodes` nodes. */
  apply(values: Float64Array, nodes: number): Float64Array {
    const points = this.first.length;
    const all = new Float64Array((values.length / nodes) * points);
    for (let from = 0, to = 0; from < values.length; from += nodes)
      for (let i = 0; i < points; i++) all[to++] = this.valueAt(i, values, from);
    return all;
  }
}
