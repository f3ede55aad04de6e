// u(t, x) = E[discounted terminal(X_T) + discounted running income | X_t = x], and one draw of that.
import { drawShare, forwardFields, forwardOf, scalarFormula, type Forward } from '@kolmo/bsde/forward';
import { add, div, drawNormals, exp, loop, matVec, mul, neg, parameter, sqrt, sub } from '@kolmo/kernel';
import { discontinuities, toExpr } from '@kolmo/kernel';
import type { Expr, RandomStream, Value } from '@kolmo/kernel';
import { refuse } from '@kolmo/kernel/errors';
import type { Formula } from '@kolmo/sde';
import { dependsOn, formulaSchema, parseFormula } from '@kolmo/sde/engine';
import * as z from 'zod';
import { Box, boxFields, type OnBox } from '../box.js';

export interface Kolmogorov extends OnBox {
  readonly type?: 'kolmogorov' | undefined;
  /** A formula in `x`. */
  readonly terminal: Formula;
  /** The rate of discounting, a formula in `t` and `x`. Default 0. */
  readonly discount?: Formula | undefined;
  /** Income a year, a formula in `t` and `x`. Default 0. */
  readonly running?: Formula | undefined;
  /** A formula for a d × d matrix, row by row. Coordinate i then moves by its diffusion times row i times dW. */
  readonly loadings?: Formula | undefined;
}

export const kolmogorovFields = {
  type: z.literal('kolmogorov').optional(),
  ...forwardFields,
  ...boxFields,
  terminal: formulaSchema,
  discount: formulaSchema.optional(),
  running: formulaSchema.optional(),
  loadings: formulaSchema.optional(),
};

export interface Scheme {
  readonly timeSteps: number;
  /** Each path is paired with its mirror image. */
  readonly antithetic: boolean;
  /** Each path is also taken in half steps, and the two results extrapolated (Talay and Tubaro 1990). */
  readonly extrapolate: boolean;
}

export interface Equation {
  readonly box: Box;
  readonly forward: Forward;
  /** The parameters of its formulas. */
  readonly values: Forward['values'];
  /** One step of any length has no error. */
  readonly isExact: boolean;
  /** A draw from a point of the box. `correction` is the part of `payoff` that extrapolation added. */
  draw(unit: Expr, stream: RandomStream, scheme: Scheme): { payoff: Expr; correction: Expr };
}

type Formulas = Record<'terminal' | 'discount' | 'running', Expr> & { loadings: Expr | undefined };
type Path = { state: Expr; discounting: Expr; income: Expr };
type Walk = { stream: RandomStream; whole: readonly Path[]; halved: readonly Path[] };

/** The fields are already checked against `kolmogorovFields`. Faults in the formulas surface here. */
export function equationOf(given: Kolmogorov): Equation {
  const { dimension, terminal, discount = 0, running = 0, loadings } = given;
  const box = new Box(given);
  const isPositive = loadings === undefined && box.low.slice(0, dimension).every((x) => x > 0);
  const forward = forwardOf({ ...given, parameters: box.parameters }, { isPositive });
  const formulasAt = (t: Value, x: Expr): Formulas => {
    const scope = { ...forward.scope, t: toExpr(t), x };
    return {
      terminal: scalarFormula(terminal, scope, 'terminal'),
      discount: scalarFormula(discount, scope, 'discount'),
      running: scalarFormula(running, scope, 'running'),
      loadings: loadings === undefined ? undefined : parseFormula(loadings, scope, 'loadings'),
    };
  };
  const symbols = [parameter('t'), parameter('x', dimension)] as const;
  const plain = formulasAt(...symbols);
  if (plain.loadings && plain.loadings.length !== dimension ** 2)
    refuse('loadings', `must give a list of ${dimension ** 2} values, a matrix row by row`);
  const varies = [plain.discount, plain.loadings].some((part) => part && dependsOn(part, symbols));
  const rates = [plain.discount, plain.running, plain.loadings ?? toExpr(0)];
  const jumpsInTime = forward.jumpsInTime || discontinuities(rates, symbols[0]).length > 0;

  const draw: Equation['draw'] = (unit, draws, { timeSteps, antithetic, extrapolate }) => {
    const [share, stream] = drawShare(jumpsInTime, draws);
    const { x, t: start, remaining, bound } = box.place(unit);
    const dt = div(remaining, timeSteps);
    const moved = ({ state, discounting, income }: Path, t: Expr, length: Expr, shock: Expr): Path => {
      const [middle, point] = [add(t, mul(share, length)), forward.pointOf(state)];
      const here = formulasAt(middle, point);
      const increments = here.loadings ? matVec(bound(here.loadings, middle, point), shock) : shock;
      const earned = mul(exp(neg(discounting)), bound(here.running, middle, point), length);
      return {
        state: bound(forward.advance(t, state, length, increments, share), t, state, length, increments),
        discounting: add(discounting, mul(bound(here.discount, middle, point), length)),
        income: running === 0 ? income : add(income, earned),
      };
    };
    const signs = antithetic ? [1, -1] : [1];
    const first = signs.map(() => ({ state: forward.stateOf(x), discounting: toExpr(0), income: toExpr(0) }));
    const initial: Walk = { stream, whole: first, halved: extrapolate ? first : [] };
    const step = (now: Walk, k: Value): Walk => {
      const [t, half] = [add(start, mul(k, dt)), mul(0.5, dt)];
      let next = now.stream;
      const shocks = (extrapolate ? [half, half] : [dt]).map((length) => {
        const [normals, after] = drawNormals(next, dimension);
        next = after;
        return mul(sqrt(length), forward.mix(normals));
      });
      const total = shocks.reduce((a, b) => add(a, b));
      return {
        stream: next,
        whole: now.whole.map((path, side) => moved(path, t, dt, mul(signs[side], total))),
        halved: now.halved.map((path, side) => {
          const [early, late] = shocks.map((shock) => mul(signs[side], shock));
          return moved(moved(path, t, half, early), add(t, half), half, late);
        }),
      };
    };
    const end = timeSteps === 1 ? step(initial, 0) : loop({ count: timeSteps, state: initial, step });
    const meanOf = (paths: readonly Path[]): Expr => {
      const payoffs = paths.map(({ state, discounting, income }) => {
        const point = forward.pointOf(state);
        const paid = bound(formulasAt(parameter('horizon'), point).terminal, point);
        return add(income, mul(exp(neg(discounting)), paid));
      });
      return mul(
        1 / paths.length,
        payoffs.reduce((a, b) => add(a, b)),
      );
    };
    const whole = meanOf(end.whole);
    if (!extrapolate) return { payoff: whole, correction: toExpr(0) };
    const halved = meanOf(end.halved);
    const correction = sub(halved, whole);
    return { payoff: add(halved, correction), correction };
  };

  const isExact = forward.isExact && running === 0 && !varies;
  return { box, forward, values: { ...forward.values, ...box.values }, isExact, draw };
}
