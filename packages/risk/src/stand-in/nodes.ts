// Leja's points on [-2, 2]. Every leading run of them interpolates well, so a fit can grow and keep all its labels.
// On an interval of that length, the products of Newton's form neither grow nor shrink with the degree.

export const MOST_NODES = 128;
const CANDIDATES = 4096;

let known: Float64Array | undefined;

/** The middle first. Then each maximises the product of its distances from those before it. */
export function lejaNodes(): Float64Array {
  if (known) return known;
  // Denser towards the ends, as the nodes are.
  const grid = Float64Array.from({ length: CANDIDATES + 1 }, (_, k) => {
    const t = 1 - (2 * k) / CANDIDATES;
    return t * (3 - t * t);
  });
  const products = grid.map(() => 1);
  const nodes = new Float64Array(MOST_NODES);
  for (let k = 1; k < MOST_NODES; k++) {
    let best = 0;
    for (let i = 0; i < grid.length; i++) {
      products[i] *= Math.abs(grid[i] - nodes[k - 1]);
      if (products[i] > products[best]) best = i;
    }
    nodes[k] = grid[best];
  }
  return (known = nodes);
}

/** Newton's polynomials at some points: entry k holds the product of `u - node` over the first k nodes. */
export class NewtonBasis {
  readonly #points: Float64Array;
  readonly #products: Float64Array[];

  constructor(points: Float64Array) {
    this.#points = points;
    this.#products = [points.map(() => 1)];
  }

  at(degree: number): Float64Array {
    for (let k = this.#products.length; k <= degree; k++) {
      const node = lejaNodes()[k - 1];
      this.#products.push(this.#products[k - 1].map((product, i) => product * (this.#points[i] - node)));
    }
    return this.#products[degree];
  }
}
