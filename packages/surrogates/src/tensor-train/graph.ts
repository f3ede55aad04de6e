import { add, constant, dot, gather, iota, matVec, mul, scatter, slice, stack, unset } from '@kolmo/kernel';
import type { Expr } from '@kolmo/kernel';
import { basisFormula } from '../chebyshev/graph.js';
import type { SurrogateKind, Weight } from '../graph.js';
import { tensorTrainModel } from './evaluator.js';
import { linksOf, staircaseOf, type Link } from './train.js';

/** As many sums as a kernel keeps in registers. */
const BAND = 8;

export const tensorTrainKind: SurrogateKind = {
  ...tensorTrainModel,
  formula(model, weight) {
    const factors = linksOf(model).map((link) => factorFormula(link, weight));
    return (x) =>
      gather(
        factors.reduce((product, factor) => factor(product, x), stack([constant(1)])),
        0,
      );
  },
};

function factorFormula(
  { input, scale, core }: Link,
  weight: Weight,
): (vector: Expr, x: readonly Expr[]) => Expr {
  const basis = basisFormula({ input, scale, count: Math.max(core.count, 2) }, weight);
  const width = Math.min(BAND, core.right);
  const staircase = staircaseOf(core, width);
  const rows = weight(`rows_${input}`, Float64Array.from(staircase.rows));
  const degrees = weight(`degrees_${input}`, Float64Array.from(staircase.degrees));
  const bands = staircase.bands.map((weights, band) => weight(`core_${input}_${band}`, weights));
  return (vector, x) => {
    const terms = mul(gather(vector, rows), gather(basis(x), degrees));
    if (width === 1) return stack([dot(bands[0], terms)]);
    const sums = bands.map((band) =>
      matVec(band, slice(terms, 0, band.length / width), { transposed: true }),
    );
    if (sums.length === 1) return sums[0];
    return sums.reduce(
      (all, part, band) => scatter(all, add(band * width, iota(width)), part),
      unset(sums.length * width),
    );
  };
}
