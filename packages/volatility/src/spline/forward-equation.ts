// Dupire's forward equation, for masses on a mesh. An implicit step of a martingale cannot make arbitrage, but is of
// first order. Scaling its variance by a positive factor from a predictor (the modified Patankar scheme of Burchard,
// Deleersnijder and Meister, 2003) keeps that guarantee and gives second order.
import { bracket } from '../method.js';
import type { Mesh } from './mesh.js';

/** Every node starts with this much, which keeps ratios defined and the arithmetic clear of subnormal numbers. */
const LEAST_MASS = 1e-270;
/** A step, as a share of the time that has passed. */
const STEP = 0.025;
/** Allocating each step's masses alone costs as much as computing them. */
const STEPS_PER_BUFFER = 64;

/** Times from 0 that include all `stops`, in steps that are geometric from about `onset` on. */
export function stepsThrough(stops: readonly number[], onset: number): number[] {
  const times = [0];
  for (const stop of [...new Set(stops)].sort((a, b) => a - b)) {
    const start = times.at(-1)! + onset;
    const span = Math.log((stop + onset) / start);
    const count = Math.ceil(span / STEP);
    for (let n = 1; n < count; n++) times.push(start * Math.exp((span * n) / count) - onset);
    times.push(stop);
  }
  return times;
}

export class ForwardEquation {
  private readonly masses: Float64Array[];
  private readonly values: Float64Array[] = [];
  /** Rates of moving a node up and down, for each unit of variance. The outermost nodes absorb. */
  private readonly up: Float64Array;
  private readonly down: Float64Array;
  private readonly variance: Float64Array;
  private readonly predicted: Float64Array;
  private readonly ratios: Float64Array;
  private spare: Float64Array = new Float64Array(0);

  /** `variances` holds the local variance at the nodes for each of `sliceTimes`. Steps are taken when first needed. */
  constructor(
    readonly mesh: Mesh,
    readonly times: readonly number[],
    readonly sliceTimes: Float64Array,
    readonly variances: readonly Float64Array[],
  ) {
    const { nodes, first, last, centre } = mesh;
    const blank = (): Float64Array => new Float64Array(nodes.length);
    [this.up, this.down, this.variance, this.predicted, this.ratios] = Array.from({ length: 5 }, blank);
    for (let j = first + 1; j < last; j++) {
      const reach = nodes[j] ** 2 / (nodes[j + 1] - nodes[j - 1]);
      this.up[j] = reach / (nodes[j + 1] - nodes[j]);
      this.down[j] = reach / (nodes[j] - nodes[j - 1]);
    }
    this.masses = [blank().fill(LEAST_MASS, first, last + 1)];
    this.masses[0][centre] = 1;
  }

  massesAt(step: number): Float64Array {
    while (this.masses.length <= step) this.advance();
    return this.masses[step];
  }

  valuesAt(step: number): Float64Array {
    return (this.values[step] ??= this.mesh.valuesOf(this.massesAt(step)));
  }

  private advance(): void {
    const { variance, predicted, times, masses } = this;
    const { first, last } = this.mesh;
    const step = masses.length;
    const span = times[step] - times[step - 1];
    const [early, late, share] = bracket(this.sliceTimes, times[step] - span / 2);
    const [before, after, current] = [this.variances[early], this.variances[late], masses[step - 1]];
    for (let j = first; j <= last; j++) variance[j] = span * (before[j] + share * (after[j] - before[j]));
    this.solve(current, predicted);
    for (let j = first; j <= last; j++) variance[j] *= 0.5 + (0.5 * current[j]) / predicted[j];
    if (this.spare.length === 0) this.spare = new Float64Array(STEPS_PER_BUFFER * current.length);
    const next = this.spare.subarray(0, current.length);
    this.spare = this.spare.subarray(current.length);
    this.solve(current, next);
    masses.push(next);
  }

  /** One implicit step. The elimination only adds positive numbers, so no mass can round to below 0. */
  private solve(from: Float64Array, to: Float64Array): void {
    const { variance, up, down, ratios } = this;
    const { first, last } = this.mesh;
    let inflow = 0;
    let kept = 0;
    for (let j = first; j <= last; j++) {
      const stays = 1 + variance[j] * down[j] * kept;
      const rises = variance[j] * up[j];
      const inverse = 1 / (stays + rises);
      to[j] = (from[j] + inflow) * inverse;
      ratios[j] = variance[j + 1] * down[j + 1] * inverse;
      inflow = rises * to[j];
      kept = stays * inverse;
    }
    for (let j = last - 1; j >= first; j--) to[j] += ratios[j] * to[j + 1];
  }
}
