import type { Evaluator, ModelKind } from '../model.js';
import { sitesOf, squaredDistance, standardise, widthOf, type Sites } from './sites.js';

/** A weight below exp(-40) of the largest changes no digit. */
const NEGLIGIBLE = 40;

export class KernelSmoother {
  /** Of each site in the last `mean`, summing to `total`. */
  readonly weights: Float64Array;
  total = 0;
  readonly #distances: Float64Array;
  #nearest = 0;

  constructor(private readonly sites: Sites) {
    this.weights = new Float64Array(sites.means.length);
    this.#distances = new Float64Array(sites.means.length);
  }

  moveTo(z: Float64Array, skip = -1): void {
    const distances = this.#distances;
    let nearest = Infinity;
    for (let site = 0; site < distances.length; site++) {
      distances[site] = site === skip ? Infinity : squaredDistance(this.sites.points, site, z);
      if (distances[site] < nearest) nearest = distances[site];
    }
    this.#nearest = nearest;
  }

  /** Weights are relative to the nearest site's, so they cannot all underflow. */
  mean(bandwidth: number): number {
    const { weights } = this;
    const { means, counts } = this.sites;
    const rate = 0.5 / bandwidth ** 2;
    let sum = 0;
    let total = 0;
    for (let site = 0; site < weights.length; site++) {
      const exponent = rate * (this.#distances[site] - this.#nearest);
      weights[site] = exponent > NEGLIGIBLE ? 0 : counts[site] * Math.exp(-exponent);
      sum += weights[site] * means[site];
      total += weights[site];
    }
    this.total = total;
    return sum / total;
  }
}

/** With weights as probabilities, the gradient is a covariance of label and position, and the Hessian a third moment. */
function kernelEvaluator(sites: Sites, bandwidth: number): Evaluator {
  const { points, means, gains } = sites;
  const inputs = gains.length;
  const smoother = new KernelSmoother(sites);
  const z = new Float64Array(inputs);
  const offset = new Float64Array(inputs);
  const value = (x: Float64Array): number => {
    smoother.moveTo(standardise(sites, x, z));
    return smoother.mean(bandwidth);
  };
  const differentiate = (x: Float64Array, out: Float64Array, add: (pull: number) => void): void => {
    const level = value(x);
    const { weights, total } = smoother;
    const centre = z.map(
      (_, i) => weights.reduce((sum, w, site) => sum + w * points[site * inputs + i], 0) / total,
    );
    out.fill(0);
    for (let site = 0; site < weights.length; site++) {
      if (weights[site] === 0) continue;
      for (let i = 0; i < inputs; i++)
        offset[i] = ((points[site * inputs + i] - centre[i]) * gains[i]) / bandwidth ** 2;
      add((weights[site] * (means[site] - level)) / total);
    }
  };
  return {
    value,
    gradient: (x, out) =>
      differentiate(x, out, (pull) => {
        for (let i = 0; i < inputs; i++) out[i] += pull * offset[i];
      }),
    hessian: (x, out) =>
      differentiate(x, out, (pull) => {
        for (let i = 0; i < inputs; i++)
          for (let j = 0; j < inputs; j++) out[i * inputs + j] += pull * (offset[i] * offset[j]);
      }),
  };
}

export const kernelModel: ModelKind = {
  name: 'kernel-regression',
  evaluator: (model) => kernelEvaluator(sitesOf(model), widthOf(model, 'bandwidth')),
};
