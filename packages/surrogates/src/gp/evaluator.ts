import type { ModelKind } from '../model.js';
import { Covariance } from './covariance.js';
import { FAMILIES } from './families.js';
import { processOf, toUnit, unitOf } from './process.js';
import { monomialAt, monomialsOf } from './trend.js';
import { varianceOf } from './variance.js';

export const gaussianProcessModel: ModelKind = {
  name: 'gaussian-process',
  evaluator(model) {
    const process = processOf(model);
    const { terms, trend, offset, scale, centres, weights } = process;
    const axes = model.domain;
    const size = axes.length;
    const count = centres.length / size;
    const covariance = new Covariance(terms, size);
    const monomials = monomialsOf(trend, size);
    const u = new Float64Array(size);

    const place = (x: Float64Array): void => axes.forEach((axis, i) => (u[i] = toUnit(axis, x[i])));
    const pairAt = (k: number): number[] => [Math.floor(k / size), k % size];
    const trendAt = (by: readonly number[]): number =>
      monomials.reduce((sum, monomial, k) => sum + weights[count + k] * monomialAt(monomial, u, by), 0);
    const differentiate = (x: Float64Array, out: Float64Array, order: number): void => {
      const parts = order === 1 ? covariance.gradient : covariance.hessian;
      place(x);
      out.fill(0);
      for (let j = 0; j < count; j++) {
        covariance.differentiate(u, centres, j * size, order);
        for (let k = 0; k < out.length; k++) out[k] += weights[j] * parts[k];
      }
      for (let k = 0; k < out.length; k++) {
        const by = order === 1 ? [k] : pairAt(k);
        out[k] = (out[k] + trendAt(by)) * unitOf(axes, scale, by);
      }
    };

    const variance = varianceOf(model, process, covariance);
    const deviation = (x: Float64Array, by: readonly number[]): number => {
      place(x);
      return Math.sqrt(variance(u, by)) * unitOf(axes, scale, by);
    };
    const isTwiceSmooth = terms.every(({ factors }) =>
      factors.every(({ family }) => FAMILIES[family].smoothness > 1),
    );

    return {
      value(x) {
        place(x);
        const covariances = covariance.values(u, centres);
        let total = 0;
        for (let j = 0; j < count; j++) total += weights[j] * covariances[j];
        return offset + scale * (total + trendAt([]));
      },
      gradient: (x, out) => differentiate(x, out, 1),
      hessian: (x, out) => differentiate(x, out, 2),
      standardDeviation: (x) => deviation(x, []),
      gradientStandardDeviation: (x, out) => out.forEach((_, i) => (out[i] = deviation(x, [i]))),
      hessianStandardDeviation: isTwiceSmooth
        ? (x, out) => out.forEach((_, k) => (out[k] = deviation(x, pairAt(k))))
        : undefined,
    };
  },
};
