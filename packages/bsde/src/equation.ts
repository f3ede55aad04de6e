// dY = -driver dt + Z dW with Y_T = terminal(X_T). Then Y = u(t, X), and Z_i is diffusion_i times ∂u/∂x_i.
import {
  discontinuities,
  formulaNames,
  gather,
  iota,
  mul,
  parameter,
  toExpr,
  type Expr,
  type Value,
} from '@kolmo/kernel';
import { refuse } from '@kolmo/kernel/errors';
import type { Formula } from '@kolmo/sde';
import { formulaSchema } from '@kolmo/sde/engine';
import * as z from 'zod';
import { coordinatesSchema, forwardFields, forwardOf, perCoordinate, scalarFormula } from './forward.js';
import type { Coordinates, Forward, ForwardDiffusion } from './forward.js';

export interface Bsde extends ForwardDiffusion {
  readonly type?: 'bsde' | undefined;
  readonly x0: Coordinates;
  /** A formula in `t`, `x`, `y` and `z`, and in the second derivatives `gamma` and `hessian`. Default 0. */
  readonly driver?: Formula | undefined;
  /** A formula in `x`. */
  readonly terminal: Formula;
  /** A formula in `t` and `x` that Y never falls below: the payoff of early exercise. */
  readonly obstacle?: Formula | undefined;
}

export const bsdeFields = {
  type: z.literal('bsde').optional(),
  ...forwardFields,
  x0: coordinatesSchema,
  driver: formulaSchema.optional(),
  terminal: formulaSchema,
  obstacle: formulaSchema.optional(),
};

export interface DriverArguments {
  readonly t: Value;
  readonly x: Expr;
  readonly y: Expr;
  readonly z: Expr;
  /** Of u by x, row by row. A driver that `usesHessian` needs it. */
  readonly hessian?: Expr | undefined;
}

/** What a solver needs of an equation: formulas, and the values of their parameters in `forward.values`. */
export interface Equation {
  readonly given: Bsde;
  readonly forward: Forward;
  readonly x0: readonly number[];
  /** Equations with the same key can share kernels. */
  readonly key: string;
  readonly usesZ: boolean;
  readonly usesHessian: boolean;
  /** Whether the terminal value or the obstacle may jump as x moves. */
  readonly jumps: boolean;
  /** Whether the driver or the coefficients may jump as t moves. */
  readonly jumpsInTime: boolean;
  readonly terminal: (x: Expr) => Expr;
  readonly driver: (at: DriverArguments) => Expr;
  readonly obstacle: ((t: Value, x: Expr) => Expr) | undefined;
}

/** The fields are already checked against `bsdeFields`. Faults in the formulas surface here. */
export function equationOf(given: Bsde): Equation {
  const { dimension, driver = 0, terminal, obstacle, parameters = {} } = given;
  const x0 = perCoordinate('x0', given.x0, dimension);
  const forward = forwardOf(given, { isPositive: x0.every((x) => x > 0) });
  for (const name of ['y', 'z'].filter((reserved) => Object.hasOwn(parameters, reserved)))
    refuse(`parameters.${name}`, 'has the name of a variable of the equation. Rename it');
  const used = typeof driver === 'string' ? formulaNames(driver, { field: 'driver' }).variables : [];
  const uses = (name: string): boolean => [...used].includes(name) && !Object.hasOwn(parameters, name);

  const equation: Omit<Equation, 'jumps' | 'jumpsInTime'> = {
    given,
    forward,
    x0,
    key: forward.key + JSON.stringify([driver, terminal, obstacle]),
    usesZ: uses('z'),
    usesHessian: uses('gamma') || uses('hessian'),
    terminal: (x) => scalarFormula(terminal, { ...forward.scope, t: parameter('horizon'), x }, 'terminal'),
    driver({ t, hessian, ...rest }) {
      const second = hessian && { hessian, gamma: gather(hessian, mul(iota(dimension), dimension + 1)) };
      return scalarFormula(driver, { ...second, ...forward.scope, ...rest, t: toExpr(t) }, 'driver');
    },
    obstacle:
      obstacle === undefined
        ? undefined
        : (t, x) => scalarFormula(obstacle, { ...forward.scope, t: toExpr(t), x }, 'obstacle'),
  };
  const [t, x] = [parameter('t'), parameter('x', dimension)];
  const terminalValue = equation.terminal(x);
  const rate = equation.driver({
    t,
    x,
    y: parameter('y'),
    z: x,
    hessian: parameter('hessian', dimension ** 2),
  });
  const payoffs = [terminalValue, equation.obstacle?.(t, x) ?? terminalValue];
  return {
    ...equation,
    jumps: discontinuities(payoffs, x).length > 0,
    jumpsInTime: forward.jumpsInTime || discontinuities(rate, t).length > 0,
  };
}
