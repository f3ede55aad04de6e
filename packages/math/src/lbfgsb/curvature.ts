import { dot } from '../dot.js';

/** Recent steps, each with the gradient's change over it. */
export type History = readonly (readonly [step: Float64Array, change: Float64Array])[];

/** The BFGS matrix of the latest steps, as `theta I + sum of sign v v'` (Nocedal and Wright, section 7.2). */
export class Curvature {
  theta = 1;
  parts: { readonly sign: number; readonly vector: Float64Array }[] = [];
  history: History = [];

  constructor(readonly memory: number) {}

  times(x: Float64Array): Float64Array {
    const product = x.map((entry) => this.theta * entry);
    for (const { sign, vector } of this.parts) {
      const weight = sign * dot(vector, x);
      for (let i = 0; i < x.length; i++) product[i] += weight * vector[i];
    }
    return product;
  }

  /** Takes a step and the gradient's change over it, unless they would spoil positive definiteness. */
  learn(step: Float64Array, change: Float64Array): void {
    const [along, size] = [dot(step, change), dot(change, change)];
    if (!(along > 1e-10 * Math.sqrt(size * dot(step, step)))) return;
    this.history = [...this.history, [step, change] as const].slice(-this.memory);
    this.theta = size / along;
    this.parts = [];
    for (const [s, y] of this.history) {
      const predicted = this.times(s);
      const [old, fresh] = [Math.sqrt(dot(s, predicted)), Math.sqrt(dot(s, y))];
      if (!(old > 0)) continue;
      this.parts.push(
        { sign: -1, vector: predicted.map((entry) => entry / old) },
        { sign: 1, vector: y.map((entry) => entry / fresh) },
      );
    }
  }
}
