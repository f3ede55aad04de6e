import { constant, dot, log, matVec, mul, sqrt, stack, sub, type Expr } from '@kolmo/kernel';
import type { SurrogateKind } from '../graph.js';
import { chebyshevModel } from './evaluator.js';
import { seriesOf } from './series.js';

export const chebyshevKind: SurrogateKind = {
  ...chebyshevModel,
  formula(model, weight) {
    const { axes, coefficients } = seriesOf(model);
    const tensor = weight('coefficients', coefficients);
    const bases = axes.map(({ input, scale, count }) => {
      const warp = { linear: (x: Expr) => x, sqrt, log }[scale.warp];
      const centre = weight(`centre_${input}`, scale.centre);
      const gain = weight(`gain_${input}`, scale.gain);
      return (x: readonly Expr[]) => polynomials(mul(sub(warp(x[input]), centre), gain), count);
    });
    return (x) =>
      bases.reduce((partial, basis, i) => (i < bases.length - 1 ? matVec : dot)(partial, basis(x)), tensor);
  },
};

function polynomials(u: Expr, count: number): Expr {
  const values = [constant(1), u];
  const twice = mul(2, u);
  for (let k = 2; k < count; k++) values.push(sub(mul(twice, values[k - 1]), values[k - 2]));
  return stack(values);
}
