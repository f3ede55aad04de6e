import { add, constant, div, dot, log, lt, matVec, mul, select, sqrt, square } from '@kolmo/kernel';
import { stack, sub, type Expr } from '@kolmo/kernel';
import type { SurrogateKind, Weight } from '../graph.js';
import { chebyshevModel } from './evaluator.js';
import type { Warp } from './scale.js';
import { seriesOf, type Series } from './series.js';

export const chebyshevKind: SurrogateKind = {
  ...chebyshevModel,
  formula(model, weight) {
    const { axes, coefficients } = seriesOf(model);
    const tensor = weight('coefficients', coefficients);
    const bases = axes.map((axis) => basisFormula(axis, weight));
    return (x) =>
      bases.reduce((partial, basis, i) => (i < bases.length - 1 ? matVec : dot)(partial, basis(x)), tensor);
  },
};

/** The first `count` Chebyshev polynomials of one input, as a vector. */
export function basisFormula(
  { input, scale, count }: Series['axes'][number],
  weight: Weight,
): (x: readonly Expr[]) => Expr {
  const warp = warpFormula(scale.warp, (key, value) => weight(`${key}_${input}`, value));
  const centre = weight(`centre_${input}`, scale.centre);
  const gain = weight(`gain_${input}`, scale.gain);
  return (x) => polynomials(mul(sub(warp(x[input]), centre), gain), count);
}

function warpFormula(warp: Warp, weight: Weight): (x: Expr) => Expr {
  if (typeof warp === 'string') return { linear: (x: Expr) => x, sqrt, log }[warp];
  const [around, width] = [weight('around', warp.around), weight('width', warp.width)];
  return (x) => {
    // asinh, taken on the side where nothing cancels.
    const z = div(sub(x, around), width);
    const sign = select(lt(z, 0), -1, 1);
    return mul(sign, log(add(mul(sign, z), sqrt(add(1, square(z))))));
  };
}

/** The first `count` Chebyshev polynomials, as a vector. */
export function polynomials(u: Expr, count: number): Expr {
  const values = [constant(1), u];
  const twice = mul(2, u);
  for (let k = 2; k < count; k++) values.push(sub(mul(twice, values[k - 1]), values[k - 2]));
  return stack(values);
}
