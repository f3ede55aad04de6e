// The network as a function of time and state, and its derivatives.
import { add, concat, derivative, div, dot, drawNormals, eq, gradient, gt } from '@kolmo/kernel';
import { independent, iota } from '@kolmo/kernel';
import { max, mul, parameter, select, sqrt, square, sub, type Call, type Expr } from '@kolmo/kernel';
import { type RandomStream } from '@kolmo/kernel';
import { bind, parametersOf, type BoundNetwork, type Model, type Network } from '@kolmo/nn';
import { evaluatorOf, type Approximation } from '../solution.js';
import { MOST_EXACT_DIMENSIONS, type Equation, type Jet, type Site } from './equation.js';

export const GALERKIN_KIND = 'pde-galerkin';
/** Keeps the derivative by time finite at the horizon. */
const TIME_OFFSET = 0.01;

/** The network's inputs are the state less `centre`, times `scales`; u is `level` plus `spread` times its output. */
export interface Units {
  readonly centre: Float64Array;
  readonly scales: Float64Array;
  readonly level: number;
  readonly spread: number;
}

export type Fit = Units & Model<{ u: Network }>;

export const unitParameters = ({
  centre,
  scales,
  level,
  spread,
}: Units): NonNullable<Call['parameters']> => ({
  'fit.centre': centre,
  'fit.scales': scales,
  'fit.level': level,
  'fit.spread': spread,
});

export const isStochastic = ({ forward }: Equation): boolean => forward.dimension > MOST_EXACT_DIMENSIONS;

/** In many dimensions the network also receives the squares of the state, which it would need a wide layer to form. */
export function inputCount(equation: Equation): number {
  const { box, forward } = equation;
  return box.size + (box.names.includes('t') ? 0 : 1) + (isStochastic(equation) ? forward.dimension : 0);
}

export function valueAt(equation: Equation, u: BoundNetwork, { place, t, state }: Site): Expr {
  const standard = mul(
    sub(state, parameter('fit.centre', state.length)),
    parameter('fit.scales', state.length),
  );
  // A kink at the horizon spreads as the root of the remaining time.
  const time = sub(mul(3, sqrt(add(sub(1, div(t, parameter('horizon'))), TIME_OFFSET))), 1.5);
  const inputs = isStochastic(equation)
    ? [time, mul(standard, state.length ** -0.25), mul(sub(square(standard), 1), state.length ** -0.25 / 2)]
    : [time, standard];
  return add(parameter('fit.level'), mul(parameter('fit.spread'), u([...inputs, ...place.others])));
}

/** One jet with an exact Hessian, or in many dimensions one for each stream, with an unbiased trace. */
export function jetsAt(
  equation: Equation,
  u: BoundNetwork,
  site: Site,
  streams: readonly RandomStream[],
): Jet[] {
  const { dimension, mix } = equation.forward;
  const [t, state] = [independent(site.t), independent(site.state)];
  const { value, gradient: first } = gradient(valueAt(equation, u, { ...site, t, state }), { t, state });
  const jet = { value, byTime: first.t, slopes: first.state };
  const bendAlong = (direction: Expr): Expr => derivative(first.state, [[state, direction]]);
  if (!isStochastic(equation)) {
    const rows = Array.from({ length: dimension }, (_, i) => bendAlong(select(eq(iota(dimension), i), 1, 0)));
    return [{ ...jet, second: { hessian: concat(...rows) } }];
  }
  const { diffusion } = equation.coefficients(site);
  return streams.map((stream) => {
    // Random signs make the diagonal's part exact (Hutchinson 1989).
    const direction = mul(diffusion, mix(select(gt(drawNormals(stream, dimension)[0], 0), 1, -1)));
    return { ...jet, second: { trace: dot(direction, bendAlong(direction)) } };
  });
}

/** Where a point of the box is. */
export function startOf({ box, forward }: Equation, unit: Expr): Site {
  const place = box.place(unit);
  return { place, t: place.t, state: forward.stateOf(place.x) };
}

/** Turns fits with these parts into functions, with one compilation. */
export function approximator(equation: Equation, parts: Fit['parts']): (fit: Fit) => Approximation {
  const evaluator = evaluatorOf(equation.box.size, (unit) => {
    const site = startOf(equation, unit);
    const value = valueAt(equation, bind(parts).u, site);
    return equation.obstacle ? max(value, equation.obstacle(site)) : value;
  });
  return (fit) => {
    const { centre, scales, weights, level, spread } = fit;
    const tensors = Object.entries({ centre, scales, weights }).map(([name, data]) => [
      name,
      { shape: [data.length], data },
    ]);
    return {
      ...evaluator({ ...equation.values, ...unitParameters(fit), ...parametersOf(fit) }),
      saved: { kind: GALERKIN_KIND, scaling: { level, spread, parts }, tensors: Object.fromEntries(tensors) },
    };
  };
}
