// Solves the Gauss-Newton equations without forming them. A slice reaches later expiries only through the prices that
// it leaves, so the slices are eliminated from the last to the first, as in a Riccati recursion. The matrix at hand
// then never has more than the nodes and three slices, and the work is linear in the number of expiries.
import { groupBy } from '@kolmo/market/chain';
import { addMultiple, dot, dotRuns } from '@kolmo/math';
import type { Penalty } from './prior.js';
import { advance, combine, retreat, type TangentStep } from './tangent-step.js';

/** That one penalty may join. */
const MOST_SLICES = 3;

/** The steps in which one slice is the latest to act. Its unknowns are the nodes, then coefficients `from` to `to`. */
interface Stage {
  readonly steps: readonly TangentStep[];
  readonly from: number;
  readonly to: number;
  /** For each coefficient of the slice, from the last, its row up to the diagonal when it was eliminated. */
  readonly pivots: Float64Array[];
}

/** For each smile, a number for each of its probes. */
type ByProbe = readonly Float64Array[];

export class Curvature {
  private readonly nodes: number;
  /** From the last slice to the first. */
  private readonly stages: Stage[] = [];

  /** The matrix is the sum of the squares of the `penalties` and the probes, plus `damping` on the diagonal. */
  constructor(
    steps: readonly TangentStep[],
    private readonly size: number,
    penalties: readonly Penalty[],
    weights: ByProbe,
    damping: number,
  ) {
    this.nodes = steps[0].diffusion.ratios.length;
    const ending = groupBy(penalties, ({ places }) => Math.floor(Math.max(...places) / size));
    let [matrix, spare] = [0, 1].map(() => new Float64Array((this.nodes + MOST_SLICES * size) ** 2));
    for (const [slice, own] of groupBy(steps.toReversed(), (step) => step.slice)) {
      const later = this.stages.at(-1);
      const reached = (ending.get(slice) ?? []).reduce(
        (least, { places }) => Math.min(least, ...places),
        Infinity,
      );
      const from = Math.min(Math.max(slice - 1, 0) * size, reached, later?.from ?? Infinity);
      const stage = { steps: own, from, to: (slice + 1) * size, pivots: [] };
      if (later) this.carry(matrix, later, stage, spare);
      [matrix, spare] = [spare, matrix];
      for (const step of own) {
        const { smile, rows } = step.expiry ?? { smile: 0, rows: [] };
        rows.forEach((row, probe) => this.addSquare(matrix, stage, row, weights[smile][probe]));
        this.stepBack(matrix, stage, step);
      }
      for (const penalty of ending.get(slice) ?? []) this.addSquare(matrix, stage, penalty, 1);
      this.factor(matrix, stage, damping);
      this.stages.push(stage);
    }
  }

  /** The right-hand side is `gradient`, plus each probe's row times its pull. It overwrites `gradient`. */
  solve(gradient: Float64Array, pulls: ByProbe): Float64Array {
    const { nodes, stages } = this;
    const values = new Float64Array(nodes);
    /** Gives `work` the stage's unknowns as one vector. */
    const inStage = (stage: Stage, work: (vector: Float64Array) => void): void => {
      const vector = new Float64Array(this.widthOf(stage));
      vector.set(values);
      vector.set(gradient.subarray(stage.from, stage.to), nodes);
      work(vector);
      values.set(vector.subarray(0, nodes));
      gradient.set(vector.subarray(nodes), stage.from);
    };
    for (const stage of stages) inStage(stage, (vector) => this.reduce(vector, stage, pulls));
    values.fill(0);
    for (const stage of stages.toReversed()) inStage(stage, (vector) => this.substitute(vector, stage));
    return gradient;
  }

  private reduce(vector: Float64Array, stage: Stage, pulls: ByProbe): void {
    for (const step of stage.steps) {
      const { smile, rows } = step.expiry ?? { smile: 0, rows: [] };
      rows.forEach(({ places, factors }, probe) => {
        for (let m = 0; m < places.length; m++)
          vector[this.indexOf(places[m], stage)] += pulls[smile][probe] * factors[m];
      });
      retreat(step, vector, this.nodes - stage.from, 1);
    }
    for (const row of stage.pivots) {
      const at = row.length - 1;
      addMultiple(vector.subarray(0, at), -vector[at] / row[at], row);
    }
  }

  private substitute(vector: Float64Array, { pivots, steps, from }: Stage): void {
    for (const row of pivots.toReversed()) {
      const at = row.length - 1;
      vector[at] = (vector[at] - dot(vector.subarray(0, at), row)) / row[at];
    }
    for (const step of steps.toReversed()) advance(step, vector, this.nodes - from);
  }

  private widthOf({ from, to }: Stage): number {
    return this.nodes + to - from;
  }

  private indexOf(place: number, { from }: Stage): number {
    return this.nodes + (place < 0 ? place : place - from);
  }

  private addSquare(matrix: Float64Array, stage: Stage, { places, factors }: Penalty, weight: number): void {
    const width = this.widthOf(stage);
    for (let a = 0; a < places.length; a++) {
      const row = this.indexOf(places[a], stage) * width;
      for (let b = 0; b < places.length; b++)
        matrix[row + this.indexOf(places[b], stage)] += weight * factors[a] * factors[b];
    }
  }

  /** From a form in the values after a step to one in the values before it. */
  private stepBack(matrix: Float64Array, stage: Stage, step: TangentStep): void {
    const { nodes } = this;
    const width = this.widthOf(stage);
    retreat(step, matrix, nodes - stage.from, width);
    for (let a = 0; a < width; a++) {
      for (let b = 0; b < a; b++) {
        const entry = matrix[a * width + b];
        matrix[a * width + b] = matrix[b * width + a];
        matrix[b * width + a] = entry;
      }
    }
    retreat(step, matrix, nodes - stage.from, width, nodes);
    for (let a = nodes; a < width; a++)
      for (let b = 0; b < nodes; b++) matrix[a * width + b] = matrix[b * width + a];
  }

  /** Factors the rows of the stage's own slice. */
  private factor(matrix: Float64Array, stage: Stage, damping: number): void {
    const width = this.widthOf(stage);
    const first = width - this.size;
    const kept = new Float64Array(this.size * width);
    for (let at = width - 1; at >= first; at--) {
      // A sum of squares is negative only by rounding.
      const pivot = (matrix[at * width + at] = Math.max(matrix[at * width + at], 0) + damping);
      for (let a = first; a < at; a++)
        combine(matrix, a * width, at * width, a + 1, 1, -matrix[at * width + a] / pivot);
      const row = kept.subarray((at - first) * width, (at - first) * width + at + 1);
      row.set(matrix.subarray(at * width, at * width + at + 1));
      stage.pivots.push(row);
    }
  }

  /** Fills `next` with the Schur complement of the slice of `later`, among the unknowns of `stage`. */
  private carry(matrix: Float64Array, later: Stage, stage: Stage, next: Float64Array): void {
    const { nodes, size } = this;
    const [before, width, shift] = [this.widthOf(later), this.widthOf(stage), later.from - stage.from];
    const count = before - size;
    const couplings = new Float64Array(count * size);
    later.pivots.forEach((row, k) => {
      const scale = 1 / Math.sqrt(row[row.length - 1]);
      for (let a = 0; a < count; a++) couplings[a * size + k] = scale * row[a];
    });
    next.fill(0, 0, width * width);
    for (let a = 0; a < count; a++) {
      const i = a < nodes ? a : a + shift;
      for (let b = 0; b <= a; b++) {
        const j = b < nodes ? b : b + shift;
        next[i * width + j] = next[j * width + i] =
          matrix[a * before + b] - dotRuns(couplings, a * size, b * size, size);
      }
    }
  }
}
