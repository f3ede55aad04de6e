// The forward diffusion dX = drift dt + diffusion dW, as every equation job describes it.
import {
  add,
  broadcast,
  discontinuities,
  exp,
  gather,
  InputError,
  log,
  mul,
  parameter,
  SCALAR,
  square,
  stack,
  sub,
} from '@kolmo/kernel';
import { drawUniform, toExpr, type Expr, type RandomStream, type Value } from '@kolmo/kernel';
import { refuse } from '@kolmo/kernel/errors';
import { LIMITS, type Correlation, type Formula } from '@kolmo/sde';
import { correlationSchema, declareParameters, dependsOn, formulaSchema, mixerOf } from '@kolmo/sde/engine';
import { parametersSchema, parseFormula, quotient } from '@kolmo/sde/engine';
import * as z from 'zod';

/** One number for all coordinates, or one for each. */
export type Coordinates = number | readonly number[];

export interface ForwardDiffusion {
  readonly dimension: number;
  /** In years. Formulas know it as `T`, and the dimension as `d`. */
  readonly horizon: number;
  /** A formula in `t` and `x` that applies to each coordinate, or a list with one for each. Default 0. */
  readonly drift?: Formula | readonly Formula[] | undefined;
  /** Likewise: coordinate i moves by its diffusion times dW_i. */
  readonly diffusion: Formula | readonly Formula[];
  /** Between the Brownian motions. */
  readonly correlation?: Correlation | undefined;
  readonly parameters?: Readonly<Record<string, Coordinates>> | undefined;
}

export const coordinatesSchema = z.union([z.number(), z.array(z.number()).min(1).max(LIMITS.assets)]);
const coefficientSchema = z.union([formulaSchema, z.array(formulaSchema).min(1).max(LIMITS.assets)]);

/** Spread these into the schema of a job. */
export const forwardFields = {
  dimension: z.int().min(1).max(LIMITS.assets),
  horizon: z.number().positive().max(LIMITS.horizon),
  drift: coefficientSchema.optional(),
  diffusion: coefficientSchema,
  correlation: correlationSchema.optional(),
  parameters: parametersSchema.optional(),
};

/** The diffusion as formulas. Its *state* is x, or log x if x is a factor of both drift and diffusion. */
export interface Forward {
  readonly dimension: number;
  readonly horizon: number;
  /** All that the formulas depend on, and the parameters that their kernels need. */
  readonly key: string;
  readonly values: Readonly<Record<string, number | ArrayLike<number>>>;
  /** The names that any of the job's formulas may use. */
  readonly scope: Readonly<Record<string, Expr>>;
  readonly isLogarithmic: boolean;
  /** The state's coefficients are constant, so one step of any length is exact. */
  readonly isExact: boolean;
  /** Whether the coefficients may jump as t moves. */
  readonly jumpsInTime: boolean;
  /** Row by row, unless the Brownian motions are independent. */
  readonly correlation: Float64Array | undefined;
  readonly stateOf: (x: Expr) => Expr;
  readonly pointOf: (state: Expr) => Expr;
  /** Those of the state, as vectors. The state's diffusion times the gradient by the state is Z. */
  coefficients(t: Value, state: Expr): { drift: Expr; diffusion: Expr };
  /** Turns independent normals into ones with the correlation of W. */
  readonly mix: (normals: Expr) => Expr;
  /** The state after an Euler step in which W moves by `increments`. It reads the coefficients `share` of the way through. */
  advance(t: Value, state: Expr, dt: Value, increments: Expr, share?: Value): Expr;
}

export const stateAt = (forward: Forward, x: readonly number[]): number[] =>
  x.map((value) => (forward.isLogarithmic ? Math.log(value) : value));

/**
 * How far through each step a path reads its formulas. Midpoints can put a jump in time at the same wrong place on
 * every grid, which refinement cannot see. A random share puts it right on average.
 */
export const drawShare = (jumpsInTime: boolean, stream: RandomStream): readonly [Value, RandomStream] =>
  jumpsInTime ? drawUniform(stream) : [0.5, stream];

/** A value for each coordinate. */
export function perCoordinate(field: string, given: Coordinates, dimension: number): number[] {
  if (typeof given === 'number') return Array.from({ length: dimension }, () => given);
  if (typeof given?.length !== 'number' || Array.from(given).some((value) => typeof value !== 'number'))
    refuse(field, 'must be a number or a list of numbers');
  if (given.length !== dimension)
    refuse(field, `has ${given.length} numbers, but the dimension is ${dimension}`);
  return [...given];
}

/** A formula that must give one number. In one dimension `x` is a list of one, which counts as that. */
export function scalarFormula(text: Formula, scope: Readonly<Record<string, Expr>>, field: string): Expr {
  const value = parseFormula(text, scope, field);
  if (value.length <= 1) return value.length === SCALAR ? value : gather(value, 0);
  const message = `${field} gives a list of ${value.length} values, and must give one. Pick one with [0], or combine them with sum, mean or max.`;
  throw new InputError(message, { field });
}

function vectorFormula(
  text: Formula | readonly Formula[],
  scope: Readonly<Record<string, Expr>>,
  field: string,
): Expr {
  const value =
    typeof text === 'object'
      ? stack(text.map((entry, i) => scalarFormula(entry, scope, `${field}[${i}]`)))
      : parseFormula(text, scope, field);
  if (value.length === SCALAR || value.length === scope.x.length) return value;
  return refuse(field, `gives ${value.length} values, but the dimension is ${scope.x.length}`);
}

function correlationMatrix({ correlation, dimension }: ForwardDiffusion): Float64Array | undefined {
  if (typeof correlation === 'object' && correlation.length !== dimension)
    refuse('correlation', `has ${correlation.length} rows, but the dimension is ${dimension}`);
  if (!correlation || dimension === 1) return undefined;
  if (typeof correlation === 'object') return Float64Array.from(correlation.flat());
  return new Float64Array(dimension ** 2).map((_, at) => (at % (dimension + 1) === 0 ? 1 : correlation));
}

/** `isPositive` says that all starting points are, so that logarithms can be taken. The fields are already checked. */
export function forwardOf(
  given: ForwardDiffusion,
  { isPositive }: { readonly isPositive: boolean },
): Forward {
  const { dimension, horizon, drift = 0, diffusion } = given;
  for (const name of ['t', 'x'].filter((reserved) => given.parameters?.[reserved] !== undefined))
    refuse(`parameters.${name}`, 'has the name of a variable of the equation. Rename it');
  const declared = declareParameters('parameters', given.parameters);
  const scope = { T: parameter('horizon'), d: toExpr(dimension), ...declared.scope };
  const correlation = correlationMatrix(given);
  const mixer = mixerOf(correlation ? given : {}, {
    size: dimension,
    own: 0,
    differentiable: false,
    field: 'correlation',
  });
  const parsed = (t: Value, x: Expr): Expr[] => {
    const names = { ...scope, t: toExpr(t), x };
    return [vectorFormula(drift, names, 'drift'), vectorFormula(diffusion, names, 'diffusion')];
  };

  const symbols = [parameter('t'), parameter('x', dimension)] as const;
  const plain = parsed(...symbols);
  const rates = plain.map((coefficient) => quotient(coefficient, symbols[1]));
  const isLogarithmic = isPositive && rates.every((rate) => rate !== undefined);
  const pointOf = (state: Expr): Expr => (isLogarithmic ? exp(state) : state);
  const coefficients: Forward['coefficients'] = (t, state) => {
    const x = pointOf(state);
    const [rate, volatility] = parsed(t, x).map((part) => (isLogarithmic ? quotient(part, x)! : part));
    const growth = isLogarithmic ? sub(rate, mul(0.5, square(volatility))) : rate;
    return { drift: broadcast(growth, dimension), diffusion: broadcast(volatility, dimension) };
  };
  return {
    dimension,
    horizon,
    key: JSON.stringify([dimension, drift, diffusion, declared.key, mixer.key, isLogarithmic]),
    values: { horizon, ...declared.values, ...mixer.values },
    scope,
    isLogarithmic,
    isExact: !(isLogarithmic ? rates : plain).some((part) => dependsOn(part!, symbols)),
    jumpsInTime: discontinuities(plain, symbols[0]).length > 0,
    correlation,
    stateOf: (x) => (isLogarithmic ? log(x) : x),
    pointOf,
    coefficients,
    mix: mixer.mix,
    advance(t, state, dt, increments, share = 0.5) {
      const at = coefficients(add(t, mul(share, dt)), state);
      return add(state, mul(at.drift, dt), mul(at.diffusion, increments));
    },
  };
}
