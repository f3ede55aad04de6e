import {
  add,
  constant,
  div,
  dot,
  floor,
  gather,
  max,
  min,
  mul,
  polynomial,
  stack,
  sub,
  toInt,
  type Expr,
} from '@kolmo/kernel';
import type { SurrogateKind } from '../graph.js';
import { polynomialModel, polynomialsOf } from './polynomial-model.js';
import { offsetsOf, PIECES, splineModel, splineOf } from './spline-model.js';

export const polynomialKind: SurrogateKind = {
  ...polynomialModel,
  formula(model, weight) {
    const { degree, terms, ...fitted } = polynomialsOf(model);
    const recurrence = weight('recurrence', fitted.recurrence);
    const coefficients = weight('coefficients', fitted.coefficients);
    const family = (x: Expr, input: number): Expr[] => {
      const values = [constant(1)];
      let before = constant(0);
      for (let k = 0; k < degree; k++) {
        const [shift, norm] = [0, 1].map((part) => gather(recurrence, 2 * (input * degree + k) + part));
        values.push(mul(sub(mul(sub(x, shift), values[k]), before), div(1, norm)));
        before = mul(norm, values[k]);
      }
      return values;
    };
    return (x) => {
      const families = x.map(family);
      const products = [constant(1)];
      for (let at = 0; at < terms.length; at += 3)
        products.push(mul(products[terms[at]], families[terms[at + 1]][terms[at + 2]]));
      return dot(coefficients, stack(products));
    };
  },
};

export const splineKind: SurrogateKind = {
  ...splineModel,
  formula(model, weight) {
    const { counts, coefficients } = splineOf(model);
    const table = weight('coefficients', coefficients);
    const scales = model.domain.map((axis, i) => ({
      start: weight(`start_${i}`, axis.min),
      gain: weight(`gain_${i}`, (counts[i] - 3) / (axis.max - axis.min)),
    }));
    return (x) => {
      let first = constant(0);
      let weights = [constant(1)];
      for (const [i, { start, gain }] of scales.entries()) {
        if (counts[i] === 1) continue;
        const position = mul(sub(x[i], start), gain);
        const segment = max(0, min(floor(position), counts[i] - 4));
        const pieces = PIECES.map((powers) =>
          polynomial(
            sub(position, segment),
            powers.map((c) => c / 6),
          ),
        );
        const earlier = weights;
        first = add(mul(first, counts[i]), segment);
        weights = pieces.flatMap((piece) => earlier.map((product) => mul(product, piece)));
      }
      return offsetsOf(counts)
        .map((offset, k) => mul(weights[k], gather(table, toInt(add(first, offset)))))
        .reduce((a, b) => add(a, b));
    };
  },
};
