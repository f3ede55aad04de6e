import {
  add,
  constant,
  div,
  dot,
  exp,
  gather,
  ge,
  gt,
  iota,
  le,
  loop,
  lt,
  mul,
  select,
  slice,
  smallest,
  square,
} from '@kolmo/kernel';
import { stopGradient, sub, sum, toInt, type Expr } from '@kolmo/kernel';
import type { SurrogateKind, Weight } from '../graph.js';
import type { FittedModel } from '../model.js';
import { cellsModel, cellsOf } from './cells-model.js';
import { kernelModel } from './kernel-model.js';
import { neighboursModel, TIE } from './neighbours-model.js';
import { sitesOf, widthOf } from './sites.js';

/** A mean of the labels, with weights that `weigh` makes from the squared distances to all sites. */
function weightedMean(
  model: FittedModel,
  weight: Weight,
  weigh: (distances: Expr) => Expr,
): (x: readonly Expr[]) => Expr {
  const { centres, gains, points, ...sites } = sitesOf(model);
  const [means, counts] = [weight('means', sites.means), weight('counts', sites.counts)];
  const gaps = model.domain.map((_, i) => {
    const coordinates = weight(
      `points_${i}`,
      sites.means.map((__, site) => points[site * centres.length + i]),
    );
    const [centre, gain] = [weight(`centre_${i}`, centres[i]), weight(`gain_${i}`, gains[i])];
    return (x: Expr) => square(sub(coordinates, mul(sub(x, centre), gain)));
  });
  return (x) => {
    const weights = mul(counts, weigh(gaps.map((gap, i) => gap(x[i])).reduce((a, b) => add(a, b))));
    return div(dot(weights, means), sum(weights));
  };
}

export const kernelKind: SurrogateKind = {
  ...kernelModel,
  formula(model, weight) {
    const rate = weight('rate', 0.5 / widthOf(model, 'bandwidth') ** 2);
    return weightedMean(model, weight, (distances) =>
      exp(mul(rate, sub(stopGradient(smallest(distances)), distances))),
    );
  },
};

export const neighboursKind: SurrogateKind = {
  ...neighboursModel,
  formula(model, weight) {
    const count = Math.min(widthOf(model, 'neighbours'), sitesOf(model).means.length);
    return weightedMean(model, weight, (moving) => {
      const distances = stopGradient(moving);
      const within = (reach: Expr): Expr => select(le(distances, reach), 1, 0);
      const { reach } = loop({
        count,
        state: { reach: -1 },
        while: (state) => lt(sum(within(state.reach)), count),
        step: (state) => ({ reach: smallest(select(gt(distances, state.reach), distances, Infinity)) }),
      });
      return within(mul(reach, TIE));
    });
  },
};

export const cellsKind: SurrogateKind = {
  ...cellsModel,
  formula(model, weight) {
    const { slices, ...cells } = cellsOf(model);
    const starts = cells.starts.map((level, i) => weight(`starts_${i}`, level));
    const planes = weight('planes', cells.planes);
    return (x) => {
      const cell = starts.reduce((outer, level, i) => {
        const first = mul(outer, slices);
        const passed = select(ge(x[i], slice(level, first, slices)), 1, 0);
        return add(first, sum(select(gt(iota(slices), 0), passed, 0)));
      }, constant(0));
      const entry = (k: number): Expr => gather(planes, toInt(add(mul(cell, x.length + 1), k)));
      return x.reduce((value, input, i) => add(value, mul(entry(i + 1), input)), entry(0));
    };
  },
};
