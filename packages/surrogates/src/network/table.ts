// The training rows as the network sees them: standardised, and each label with its weight.
import { dot, mean, rootMeanSquare } from '@kolmo/math';
import type { Rows } from '@kolmo/nn';
import { spreadIndices, spreadOf } from '../statistics.js';
import type { TableTraining } from '../table-fit.js';
import { layersOf, type SavedNetwork, type Scaling } from './saved.js';

export function scalingOf({ axes, columns, values, gradients = {} }: TableTraining): Scaling {
  const inputs = columns.map(spreadOf);
  const labels = spreadOf(values);
  const slopes = axes.map(({ name }, i) =>
    gradients[name] ? rootMeanSquare(gradients[name]) * inputs[i].deviation : 0,
  );
  return {
    centres: Float64Array.from(inputs, (input) => input.mean),
    // An input that never varies is ignored.
    scales: Float64Array.from(inputs, ({ deviation }) => (deviation > 0 ? 1 / deviation : 0)),
    level: labels.mean,
    spread: labels.deviation || Math.hypot(...slopes),
  };
}

/** The weights of the same function under another scaling. */
export function rescaled(weights: Float64Array, from: SavedNetwork, to: Scaling): Float64Array {
  const result = weights.slice();
  const layers = layersOf(result, from.centres.length, from.hidden);
  const [first, last] = [layers[0], layers.at(-1)!];
  first.matrix.forEach((weight, k) => {
    const i = k % first.inputs;
    first.bias[Math.floor(k / first.inputs)] += weight * from.scales[i] * (to.centres[i] - from.centres[i]);
    if (from.scales[i] > 0 && to.scales[i] > 0) first.matrix[k] *= from.scales[i] / to.scales[i];
    else if (to.scales[i] > 0) first.matrix[k] = 0;
  });
  last.matrix.set(last.matrix.map((weight) => (weight * from.spread) / to.spread));
  last.bias[0] = (from.level - to.level + from.spread * last.bias[0]) / to.spread;
  return result;
}

/**
 * The inverse of each label's standard error, with a mean square of 1. A floor under the errors keeps rows that claim
 * almost none, such as options far out of the money, from taking the whole fit.
 */
function trustIn({ values, standardErrors }: TableTraining): Float64Array {
  const variances = standardErrors?.map((error) => error ** 2);
  const floor = variances
    ? 0.25 * Math.max(variances.toSorted()[values.length >> 1], 0.1 * mean(variances))
    : 0;
  if (!variances || !(floor > 0)) return new Float64Array(values.length).fill(1);
  const trust = variances.map((variance) => Math.sqrt(floor / (variance + floor)));
  const size = rootMeanSquare(trust);
  return trust.map((each) => each / size);
}

export class NetworkTable {
  readonly rows: number;
  readonly inputs: number;
  /** The inputs that have derivative labels. */
  readonly sloped: readonly number[];
  /** What a derivative's residual is multiplied by, beside a value's. */
  readonly slopeFactor: number;
  readonly #x: Float64Array;
  readonly #y: Float64Array;
  readonly #slopes: Float64Array;
  readonly #trust: Float64Array;

  constructor(training: TableTraining, { centres, scales, level, spread }: Scaling, gradientWeight: number) {
    const { axes, columns, values, gradients = {} } = training;
    const [rows, inputs] = [values.length, columns.length];
    [this.rows, this.inputs] = [rows, inputs];
    this.sloped = axes.flatMap(({ name }, i) =>
      gradients[name] && scales[i] > 0 && gradientWeight > 0 ? [i] : [],
    );
    this.#x = new Float64Array(rows * inputs);
    this.#slopes = new Float64Array(this.sloped.length > 0 ? rows * inputs : 0);
    columns.forEach((column, i) =>
      column.forEach((x, row) => (this.#x[row * inputs + i] = (x - centres[i]) * scales[i])),
    );
    for (const i of this.sloped)
      gradients[axes[i].name].forEach(
        (slope, row) => (this.#slopes[row * inputs + i] = slope / scales[i] / spread),
      );
    this.#y = values.map((value) => (value - level) / spread);
    this.#trust = trustIn(training);
    // Derivatives are measured against their own size, as values are (Huge and Savine, 2020).
    const meanSquare = dot(this.#slopes, this.#slopes) / (rows * this.sloped.length);
    this.slopeFactor = Math.sqrt(gradientWeight / (meanSquare || 1));
  }

  #pick(from: Float64Array, rows: Uint32Array): Float64Array {
    const width = from.length / this.rows;
    const to = new Float64Array(rows.length * width);
    rows.forEach((row, k) => {
      for (let i = 0; i < width; i++) to[k * width + i] = from[row * width + i];
    });
    return to;
  }

  /** These rows, each with all of its labels. */
  points(rows: Uint32Array): Rows {
    const [x, y, slopes, trust] = [this.#x, this.#y, this.#slopes, this.#trust].map((from) =>
      this.#pick(from, rows),
    );
    if (this.sloped.length === 0) return { rows: rows.length, columns: { x, y, trust } };
    const factors = new Float64Array(this.inputs);
    for (const i of this.sloped) factors[i] = this.slopeFactor;
    return { rows: rows.length, columns: { x, y, trust, slopes }, parameters: { factors } };
  }

  get labelCount(): number {
    return this.rows * (1 + this.sloped.length);
  }

  /** A row for each label of these rows, or for `most` of those labels. `along` is a derivative's input, or -1. */
  labels(of: Uint32Array, most: number = Infinity): Rows {
    const picked = spreadIndices(of.length * (1 + this.sloped.length), most);
    const rows = picked.map((label) => of[label % of.length]);
    const along = Float64Array.from(picked, (label) => this.sloped[Math.floor(label / of.length) - 1] ?? -1);
    const y = along.map((i, k) => (i < 0 ? this.#y[rows[k]] : this.#slopes[rows[k] * this.inputs + i]));
    const trust = along.map((i, k) => this.#trust[rows[k]] * (i < 0 ? 1 : this.slopeFactor));
    return { rows: picked.length, columns: { x: this.#pick(this.#x, rows), y, trust, along } };
  }
}
