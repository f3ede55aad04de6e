import { Block } from './dense/block.js';
import { factorPlainly, fromFarCorner, substitute } from './dense/triangular.js';

/** The Gauss-Newton model of half the sum of squares near a point, and the box that confines steps. */
export interface LocalModel {
  readonly x: Float64Array;
  /** J'J, row-major. */
  readonly normal: Float64Array;
  /** J'r. */
  readonly gradient: Float64Array;
}

export interface Box {
  readonly lower: Float64Array;
  readonly upper: Float64Array;
}

/**
 * Minimises g's + s'(J'J + damping diag(scale^2))s / 2 over the box, by a primal active-set method.
 * Unlike clipping the free step, this lets the other parameters make up for one that meets its bound.
 */
export class BoundedStep {
  /** The minimiser. A parameter on a bound equals it exactly. */
  readonly target: Float64Array;
  private readonly free: Int32Array;
  private readonly held: Uint8Array;
  private readonly factor: Float64Array;
  private readonly move: Float64Array;

  constructor(
    private readonly box: Box,
    private readonly scale: Float64Array,
  ) {
    const size = scale.length;
    this.target = new Float64Array(size);
    this.free = new Int32Array(size);
    this.held = new Uint8Array(size);
    this.factor = new Float64Array(size * size);
    this.move = new Float64Array(size);
  }

  /** Fills `target` and returns the fall in the sum of squares that the undamped model predicts there. */
  solve(model: LocalModel, damping: number): number {
    const { target, held } = this;
    const size = target.length;
    target.set(model.x);
    for (let j = 0; j < size; j++) held[j] = this.isBlocked(j, model.gradient[j]) ? 1 : 0;

    // Every pass lowers the model, so the cap only ends cycling caused by rounding.
    for (let pass = 0; pass < 4 * size + 4; pass++) {
      if (this.advance(this.newtonMove(model, damping))) continue;
      let released = 0;
      while (
        released < size &&
        !(held[released] && !this.isBlocked(released, this.slope(model, damping, released)))
      ) {
        released++;
      }
      if (released === size) break;
      held[released] = 0;
    }

    let fall = 0;
    for (let j = 0; j < size; j++)
      fall -= (target[j] - model.x[j]) * (model.gradient[j] + this.slope(model, 0, j));
    return fall;
  }

  private isBlocked(j: number, slope: number): boolean {
    const { lower, upper } = this.box;
    const value = this.target[j];
    return this.scale[j] === 0 || (value <= lower[j] && slope >= 0) || (value >= upper[j] && slope <= 0);
  }

  private slope({ x, normal, gradient }: LocalModel, damping: number, j: number): number {
    const { target } = this;
    let slope = gradient[j] + damping * this.scale[j] ** 2 * (target[j] - x[j]);
    for (let k = 0; k < x.length; k++) slope += normal[j * x.length + k] * (target[k] - x[k]);
    return slope;
  }

  /** Solves for the free parameters by Cholesky, in scaled units. Returns how many are free. */
  private newtonMove(model: LocalModel, damping: number): number {
    const { free, held, factor, move, scale } = this;
    const size = scale.length;
    let count = 0;
    for (let j = 0; j < size; j++) if (!held[j]) free[count++] = j;

    for (let a = 0; a < count; a++) {
      const i = free[a];
      for (let b = 0; b <= a; b++)
        factor[a * count + b] = model.normal[i * size + free[b]] / scale[i] / scale[free[b]];
      factor[a * count + a] += damping;
      move[a] = -this.slope(model, damping, i) / scale[i];
    }
    const [lower, solution] = [new Block(factor, count, count), new Block(move, 1, count)];
    // J'J is semi-definite, so a pivot below the damping is rounding.
    factorPlainly(lower, damping, true);
    substitute(solution, 0, lower, count);
    substitute(solution.mirrored(), 0, fromFarCorner(lower), count);
    for (let a = 0; a < count; a++) move[a] /= scale[free[a]];
    return count;
  }

  /** Moves as far as the box allows. Returns whether a bound cut the move short. */
  private advance(count: number): boolean {
    const { free, move, target } = this;
    const { lower, upper } = this.box;
    let share = 1;
    let blocker = -1;
    for (let a = 0; a < count; a++) {
      const j = free[a];
      const room = ((move[a] < 0 ? lower[j] : upper[j]) - target[j]) / move[a];
      if (move[a] !== 0 && room < share) {
        share = room;
        blocker = a;
      }
    }
    for (let a = 0; a < count; a++) {
      const j = free[a];
      const moved = a === blocker ? move[a] * Infinity : target[j] + share * move[a];
      target[j] = Math.min(upper[j], Math.max(lower[j], moved));
    }
    if (blocker >= 0) this.held[free[blocker]] = 1;
    return blocker >= 0;
  }
}
