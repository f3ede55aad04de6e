// Softmax regression by dual coordinate ascent (Shalev-Shwartz and Zhang, 2013). It minimises
//   |W|² / 2 + C Σ crossEntropy(y_i, softmax(W x_i)) + C Σ w_ij |W x_i - W x_j|² / 2.
// Each text has a dual distribution q_i, and W = C Σ (y_i - q_i) x_i' plus a like sum over the pairs.
// There is no learning rate, and about ten passes are enough.
import { pauser } from '@kolmo/kernel/pause';
import { seededUniform, shuffled } from '@kolmo/math/seeded';
import type { SparseRows } from '../features/vectoriser.js';
import { softmax } from '../probabilities.js';

/** Two texts, by position, whose scores should be alike. */
export type Neighbours = readonly [first: number, second: number, weight: number];

export interface Problem {
  readonly rows: SparseRows;
  readonly classes: number;
  /** Probabilities, row by row. */
  readonly targets: Float64Array;
  /** The rows whose targets count. */
  readonly labelled: readonly number[];
  readonly neighbours: readonly Neighbours[];
  /** C above. */
  readonly fit: number;
}

export interface Solution {
  /** A row for each feature, and then one of biases. */
  readonly weights: Float32Array;
  readonly converged: boolean;
}

/** The value of the feature that every text has. */
export const BIAS = 0.5;
const MOST_PASSES = 60;
/** On the mean distance between a text's probabilities and its dual ones, which is 0 at the optimum. */
const TOLERANCE = 2e-3;

type Entries = Pick<SparseRows, 'columns' | 'values'>;

/** Fills `scores` with those of the entries from `start` up to `end`. */
export function scoresOf(
  weights: Float32Array,
  { columns, values }: Entries,
  start: number,
  end: number,
  scores: Float64Array,
): Float64Array {
  const classes = scores.length;
  const biases = weights.length - classes;
  let k = 0;
  // Three classes at a time keep their sums in registers.
  for (; k + 3 <= classes; k += 3) {
    let [a, b, c] = [0, 0, 0];
    for (let entry = start; entry < end; entry++) {
      const at = columns[entry] * classes + k;
      const value = values[entry];
      a += value * weights[at];
      b += value * weights[at + 1];
      c += value * weights[at + 2];
    }
    scores[k] = a;
    scores[k + 1] = b;
    scores[k + 2] = c;
  }
  for (; k < classes; k++) {
    let sum = 0;
    for (let entry = start; entry < end; entry++)
      sum += values[entry] * weights[columns[entry] * classes + k];
    scores[k] = sum;
  }
  for (k = 0; k < classes; k++) scores[k] += BIAS * weights[biases + k];
  return scores;
}

/** The share of the way from `dual` to `probabilities` that raises the dual objective most, by guarded Newton steps. */
function stepSize(
  dual: Float64Array,
  probabilities: Float64Array,
  scores: Float64Array,
  curvature: number,
): number {
  let [low, high, step] = [0, 1, 1 / (1 + curvature / 4)];
  for (let round = 0; round < 4; round++) {
    let [slope, bend] = [0, 0];
    for (let k = 0; k < dual.length; k++) {
      const move = probabilities[k] - dual[k];
      const moved = dual[k] + step * move + 1e-300;
      slope += move * (scores[k] - Math.log(moved) - step * curvature * move);
      bend += move * move * (1 / moved + curvature);
    }
    if (slope > 0) low = step;
    else high = step;
    const next = step + slope / bend;
    step = next >= low && next <= high ? next : (low + high) / 2;
  }
  return step;
}

/** Changes this small wait until they have grown, which spares most classes of most texts. */
const LEAST_CHANGE = 1e-5;

class Ascent {
  readonly weights: Float32Array;
  readonly #problem: Problem;
  readonly #duals: Float64Array;
  /** The duals as the weights hold them. */
  readonly #applied: Float64Array;
  readonly #pairDuals: Float64Array;
  readonly #squares: Float64Array;
  readonly #scores: Float64Array;
  readonly #others: Float64Array;

  constructor(problem: Problem) {
    const { rows, classes, targets, neighbours } = problem;
    this.#problem = problem;
    this.weights = new Float32Array((rows.width + 1) * classes);
    [this.#duals, this.#applied] = [targets.slice(), targets.slice()];
    this.#pairDuals = new Float64Array(neighbours.length * classes);
    [this.#scores, this.#others] = [new Float64Array(classes), new Float64Array(classes)];
    this.#squares = new Float64Array(rows.starts.length - 1).map((_, row) => {
      let sum = BIAS * BIAS;
      for (let entry = rows.starts[row]; entry < rows.starts[row + 1]; entry++)
        sum += rows.values[entry] ** 2;
      return sum;
    });
  }

  #score(row: number, scores: Float64Array): Float64Array {
    const { rows } = this.#problem;
    return scoresOf(this.weights, rows, rows.starts[row], rows.starts[row + 1], scores);
  }

  #add(row: number, k: number, amount: number): void {
    const { weights } = this;
    const { rows, classes } = this.#problem;
    const { starts, columns, values } = rows;
    const end = starts[row + 1];
    for (let entry = starts[row]; entry < end; entry++)
      weights[columns[entry] * classes + k] += amount * values[entry];
    weights[rows.width * classes + k] += amount * BIAS;
  }

  /** Each of these two improves one dual, and says how far from its optimum it was. */
  improveText(row: number): number {
    const { classes, fit } = this.#problem;
    const [scores, probabilities, at] = [this.#score(row, this.#scores), this.#others, row * classes];
    probabilities.set(scores);
    softmax(probabilities);
    const dual = this.#duals.subarray(at, at + classes);
    const step = stepSize(dual, probabilities, scores, fit * this.#squares[row]);
    let distance = 0;
    for (let k = 0; k < classes; k++) {
      distance += Math.abs(probabilities[k] - dual[k]);
      dual[k] += step * (probabilities[k] - dual[k]);
      const change = this.#applied[at + k] - dual[k];
      if (Math.abs(fit * change) < LEAST_CHANGE) continue;
      this.#add(row, k, fit * change);
      this.#applied[at + k] = dual[k];
    }
    return distance;
  }

  improvePair(pair: number): number {
    const { classes, fit, neighbours } = this.#problem;
    const [first, second, weight] = neighbours[pair];
    const [own, other] = [this.#score(first, this.#scores), this.#score(second, this.#others)];
    // No feature is negative, so the sum of the squared lengths bounds that of the difference.
    const damping = 1 + weight * fit * (this.#squares[first] + this.#squares[second]);
    let distance = 0;
    for (let k = 0; k < classes; k++) {
      const residual = weight * (other[k] - own[k]) - this.#pairDuals[pair * classes + k];
      distance += Math.abs(residual);
      this.#pairDuals[pair * classes + k] += residual / damping;
      this.#add(first, k, (fit * residual) / damping);
      this.#add(second, k, (-fit * residual) / damping);
    }
    return distance;
  }
}

export async function solve(problem: Problem, seed: number, signal?: AbortSignal): Promise<Solution> {
  const { labelled, neighbours } = problem;
  const [ascent, uniform, pause] = [new Ascent(problem), seededUniform(seed), pauser(signal)];
  const count = labelled.length + neighbours.length;
  let converged = false;
  for (let pass = 0; pass < MOST_PASSES && !converged; pass++) {
    let distance = 0;
    for (const item of shuffled(count, (bound) => Math.floor(bound * uniform()))) {
      distance +=
        item < labelled.length
          ? ascent.improveText(labelled[item])
          : ascent.improvePair(item - labelled.length);
    }
    converged = distance < TOLERANCE * count;
    await pause();
  }
  return { weights: ascent.weights, converged };
}
