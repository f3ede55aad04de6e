// A fit in the units of the labels: a constant, plus a quadratic or a network or both.
import { add, div, dot, matVec, mul, parameter, square, sub, type Call, type Expr } from '@kolmo/kernel';
import { bind, parametersOf, type BoundNetwork, type Model, type Network } from '@kolmo/nn';
import { evaluatorOf, type Approximation } from '../solution.js';

export const KOLMOGOROV_KIND = 'pde-kolmogorov';

export interface Quadratic {
  readonly linear: Float64Array;
  /** Symmetric, row by row. */
  readonly hessian: Float64Array;
}

export interface FittedNetwork extends Model<{ u: Network }> {
  /** Multiplies each input. */
  readonly scales: Float64Array;
  /** Multiplies the output. */
  readonly gain: number;
}

export interface Fit {
  readonly level: number;
  readonly spread: number;
  readonly constant: number;
  readonly quadratic?: Quadratic | undefined;
  readonly network?: FittedNetwork | undefined;
}

/** Uniform coordinates and their squares have these deviations. */
const [DEVIATION, SQUARE_DEVIATION] = [Math.sqrt(1 / 3), Math.sqrt(4 / 45)];

/** The fit without its network, with its derivatives. */
export function polynomialAt(
  { quadratic }: Pick<Fit, 'quadratic'>,
  unit: Expr,
): { value: Expr; slopes: Expr } {
  const constant = parameter('fit.constant');
  if (!quadratic) return { value: constant, slopes: mul(0, unit) };
  const linear = parameter('fit.linear', unit.length);
  const bend = matVec(parameter('fit.hessian', unit.length ** 2), unit);
  return { value: add(constant, dot(add(linear, mul(0.5, bend)), unit)), slopes: add(linear, bend) };
}

/** A network with twice as many inputs as there are coordinates also receives their squares. */
export function networkAt({ inputs }: Network, u: BoundNetwork, unit: Expr): Expr {
  const scales = parameter('fit.scales', unit.length);
  const features = [mul(div(scales, DEVIATION), unit)];
  if (inputs > unit.length) features.push(mul(div(scales, SQUARE_DEVIATION), sub(square(unit), 1 / 3)));
  return mul(parameter('fit.gain'), u(features));
}

export function fitAt(fit: Fit, unit: Expr): Expr {
  const { value } = polynomialAt(fit, unit);
  const parts = fit.network?.parts;
  return parts ? add(value, networkAt(parts.u, bind(parts).u, unit)) : value;
}

export function fitParameters({ constant, quadratic, network }: Fit): NonNullable<Call['parameters']> {
  return {
    'fit.constant': constant,
    ...(quadratic && { 'fit.linear': quadratic.linear, 'fit.hessian': quadratic.hessian }),
    ...(network && { 'fit.scales': network.scales, 'fit.gain': network.gain, ...parametersOf(network) }),
  };
}

/** Turns fits of the same shape as `like` into functions, with one compilation. */
export function approximator(size: number, like: Fit): (fit: Fit) => Approximation {
  const evaluator = evaluatorOf(size, (unit) =>
    add(parameter('level'), mul(parameter('spread'), fitAt(like, unit))),
  );
  return (fit) => {
    const { level, spread, constant, quadratic, network } = fit;
    const arrays = { ...quadratic, ...(network && { scales: network.scales, weights: network.weights }) };
    const tensors = Object.entries(arrays).map(([name, data]) => [name, { shape: [data.length], data }]);
    return {
      ...evaluator({ level, spread, ...fitParameters(fit) }),
      saved: {
        kind: KOLMOGOROV_KIND,
        scaling: { level, spread, constant, gain: network?.gain, parts: network?.parts },
        tensors: Object.fromEntries(tensors),
      },
    };
  };
}
