// ∂u/∂t + drift · ∇u + tr(covariance ∇²u) / 2 + driver = 0, with u = terminal at the horizon and u ≥ obstacle.
import { bsdeFields, equationOf as bsdeOf, type Bsde, type Equation as Formulas } from '@kolmo/bsde/equation';
import type { Forward } from '@kolmo/bsde/forward';
import { add, div, dot, eq, floor, gather, iota, mul, parameter, select, sub, toInt } from '@kolmo/kernel';
import { toReal } from '@kolmo/kernel';
import type { Expr } from '@kolmo/kernel';
import { refuse } from '@kolmo/kernel/errors';
import * as z from 'zod';
import { Box, boxFields, type OnBox, type Place } from '../box.js';

export interface Galerkin extends OnBox, Pick<Bsde, 'driver' | 'terminal' | 'obstacle'> {
  readonly type?: 'galerkin' | undefined;
}

const { type: _, x0: __, ...formulaFields } = bsdeFields;
export const galerkinFields = { type: z.literal('galerkin').optional(), ...formulaFields, ...boxFields };

/** Up to here second derivatives are exact. Beyond, their trace is estimated along random directions. */
export const MOST_EXACT_DIMENSIONS = 10;

/** A time and a state, with the parameters of a point of the box. */
export interface Site {
  readonly place: Place;
  readonly t: Expr;
  /** x or its logarithm, as `Forward` says. */
  readonly state: Expr;
}

/** A function and its derivatives by time and by the state. */
export interface Jet {
  readonly value: Expr;
  readonly byTime: Expr;
  readonly slopes: Expr;
  /** Row by row; or only tr(covariance × Hessian). */
  readonly second: { readonly hessian: Expr } | { readonly trace: Expr };
}

export interface Equation extends Pick<Formulas, 'usesHessian'> {
  readonly box: Box;
  readonly forward: Forward;
  /** The parameters of its formulas. */
  readonly values: Forward['values'];
  readonly obstacle: ((site: Site) => Expr) | undefined;
  terminal(site: Site): Expr;
  coefficients(site: Site): { drift: Expr; diffusion: Expr };
  /** The left side of the equation. */
  operator(site: Site, jet: Jet): Expr;
}

/** The fields are already checked against `galerkinFields`. Faults in the formulas surface here. */
export function equationOf(given: Galerkin): Equation {
  const { dimension } = given;
  const box = new Box(given);
  const x0 = box.low.slice(0, dimension);
  const formulas = bsdeOf({ ...given, type: 'bsde', parameters: box.parameters, x0 });
  const { forward, usesHessian, obstacle } = formulas;
  if (usesHessian && dimension > MOST_EXACT_DIMENSIONS)
    refuse(
      'driver',
      `may use gamma or hessian in up to ${MOST_EXACT_DIMENSIONS} dimensions, got ${dimension}`,
    );

  const coefficients: Equation['coefficients'] = ({ place, t, state }) => {
    const { drift, diffusion } = forward.coefficients(t, state);
    return { drift: place.bound(drift, t, state), diffusion: place.bound(diffusion, t, state) };
  };
  const rows = toInt(floor(div(add(toReal(iota(dimension ** 2)), 0.5), dimension)));
  const columns = sub(iota(dimension ** 2), mul(rows, dimension));
  const pairs = (vector: Expr): Expr => mul(gather(vector, rows), gather(vector, columns));
  const identity = select(eq(rows, columns), 1, 0);
  const hasMatrix = forward.correlation !== undefined && dimension <= MOST_EXACT_DIMENSIONS;
  const correlation = hasMatrix ? parameter('correlation.matrix', dimension ** 2) : identity;

  return {
    box,
    forward,
    usesHessian,
    values: {
      ...forward.values,
      ...box.values,
      ...(hasMatrix && { 'correlation.matrix': forward.correlation }),
    },
    coefficients,
    terminal: ({ place, state }) => place.bound(formulas.terminal(forward.pointOf(state)), state),
    obstacle:
      obstacle && (({ place, t, state }) => place.bound(obstacle(t, forward.pointOf(state)), t, state)),
    operator(site, { value, byTime, slopes, second }) {
      const { place, t, state } = site;
      const { drift, diffusion } = coefficients(site);
      const x = forward.pointOf(state);
      let hessian = 'hessian' in second ? second.hessian : undefined;
      const trace =
        'trace' in second ? second.trace : dot(mul(pairs(diffusion), correlation), second.hessian);
      if (hessian && forward.isLogarithmic)
        hessian = div(sub(hessian, mul(identity, gather(slopes, rows))), pairs(x));
      const exposure = mul(diffusion, slopes);
      const driver = place.bound(
        formulas.driver({ t, x, y: value, z: exposure, hessian }),
        t,
        x,
        value,
        exposure,
        hessian ?? 0,
      );
      return add(byTime, dot(drift, slopes), mul(0.5, trace), driver);
    },
  };
}
