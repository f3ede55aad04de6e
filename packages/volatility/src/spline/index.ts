// The default: a smooth local volatility is fitted, and prices follow from it, so they can have no arbitrage.
import { deviationAt } from '../black.js';
import {
  bracket,
  type Field,
  type Fitted,
  type FitOptions,
  type Shape,
  type Smile,
  type State,
} from '../method.js';
import { ForwardEquation, stepsThrough } from './forward-equation.js';
import { type Layout, localVolatility, place, variancesAt } from './local-spline.js';
import { Mesh } from './mesh.js';
import { layoutOf } from './prior.js';
import { search } from './search.js';
import { LIMITS } from '../limits.js';

const MESH = { step: 0.03, reach: 16 };
/** Times this value, convex on each side of the money, keeps the furthest prices from underflowing to 0. */
const FLOOR = 1e-200;

/** The mesh resolves times from `onset` on. */
function gridOf(
  layout: Layout,
  expiries: Float64Array,
  further: number[] = [],
): { mesh: Mesh; times: number[]; onset: number } {
  const shortest = Math.min(expiries[0], 0.1);
  const mesh = new Mesh(layout.scales[0] * Math.sqrt(shortest / expiries[0]), MESH.step, MESH.reach);
  const onset = shortest / 16;
  return { mesh, onset, times: stepsThrough([...expiries, ...layout.times, ...further], onset) };
}

export async function fit(smiles: readonly Smile[], options: FitOptions): Promise<Fitted> {
  const layout = layoutOf(smiles);
  const expiries = Float64Array.from(smiles, ({ time }) => time);
  const { coefficients, converged } = await search(smiles, { layout, ...gridOf(layout, expiries) }, options);
  const { times, scales, from, spacing } = layout;
  return {
    state: { expiries, times, scales, knots: Float64Array.of(from, spacing), coefficients },
    converged,
  };
}

export function open({
  expiries,
  times: sliceTimes,
  scales,
  knots: [from, spacing],
  coefficients,
}: State): Shape {
  const layout = { times: sliceTimes, scales, from, spacing, size: coefficients.length / sliceTimes.length };
  const { mesh, times, onset } = gridOf(layout, expiries, [LIMITS.years]);
  const variances = Array.from(sliceTimes, (_, slice) =>
    variancesAt(place(layout, slice, mesh.nodes), coefficients),
  );
  const equation = new ForwardEquation(mesh, times, sliceTimes, variances);

  /** Before the onset the distribution shrinks towards the forward, and a field scales by that factor to `power`. */
  const field =
    (power: number, atStep: (x: number, step: number) => number): Field =>
    (x, time) => {
      const shrinkage = Math.sqrt(Math.min(time / onset, 1));
      const stretched = shrinkage < 1 ? 1 + (x - 1) / shrinkage : x;
      const [early, late, share] = bracket(times, Math.max(time, onset));
      return shrinkage ** power * ((1 - share) * atStep(stretched, early) + share * atStep(stretched, late));
    };
  const onMesh = field(1, (x, step) => mesh.value(equation.valuesAt(step), x));
  const value: Field = (x, time) => onMesh(x, time) + FLOOR * time * Math.min(x * x, 1 / x);
  return {
    value,
    bends: [...sliceTimes],
    deviation: (x, time) => deviationAt(x, value(x, time)),
    density: field(-1, (x, step) => mesh.density(equation.massesAt(step), x)),
    localVolatility: (x, time) => localVolatility(layout, coefficients, x, time),
  };
}
