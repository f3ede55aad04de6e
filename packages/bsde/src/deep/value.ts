// Y as a network of the time and state, and Z as its slope. Both methods, the check and a saved solution read it so.
import { add, and, div, ge, gradient, gt, independent, intParameter, mul } from '@kolmo/kernel';
import { parameter, select, sub, toReal, type Expr, type Value } from '@kolmo/kernel';
import { mlp, type BoundNetwork, type Network } from '@kolmo/nn';
import { finiteOrZero } from '../cubes/frame.js';
import type { Equation } from '../equation.js';
import { networkInputs, POOLED } from './inputs.js';

export type Parts = { readonly value: Network };

export const STEPS = intParameter('deep.steps', { max: 256 });
export const STEP = div(parameter('horizon'), toReal(STEPS));
export const timeOf = (date: Value): Expr => mul(toReal(date), STEP);

export const partsOf = (dimension: number, hidden: readonly number[], copies: number = 1): Parts => ({
  value: mlp({ inputs: POOLED + dimension, hidden, activation: 'silu', outputGain: 0.1, copies }),
});

export interface Reading {
  readonly y: Expr;
  readonly z: Expr;
  /** The driver there. */
  readonly f: Expr;
}

export class ValueFunction {
  constructor(
    readonly equation: Equation,
    readonly network: BoundNetwork,
  ) {}

  #reading(t: Value, state: Expr, valueAt: (state: Expr) => Expr): Reading {
    const { forward, driver } = this.equation;
    const moving = independent(state);
    const { value: y, gradient: slope } = gradient(valueAt(moving), moving);
    const z = mul(forward.coefficients(t, state).diffusion, slope);
    return { y, z, f: driver({ t, x: forward.pointOf(state), y, z }) };
  }

  /** The value of going on from a date before the last. */
  held(date: Value, state: Expr, t: Value = timeOf(date)): Reading {
    return this.#reading(t, state, (at) =>
      add(parameter('deep.level'), mul(parameter('deep.size'), this.network(networkInputs(t, at), date))),
    );
  }

  /** A formula's slope may be infinite on a set that paths never meet, or where it is not used. */
  #formula(t: Value, state: Expr, formula: (x: Expr) => Expr): Reading {
    const { forward, driver } = this.equation;
    const { y, z: raw } = this.#reading(t, state, (at) => formula(forward.pointOf(at)));
    const z = finiteOrZero(raw);
    return { y, z, f: driver({ t, x: forward.pointOf(state), y, z }) };
  }

  terminal(state: Expr): Reading {
    return this.#formula(parameter('horizon'), state, this.equation.terminal);
  }

  /** Y on any date: the terminal value on the last, and never below the obstacle where it `mayStop`. */
  at(date: Expr, state: Expr, mayStop?: Expr): Reading & { readonly isStopped: Value } {
    const { obstacle } = this.equation;
    const free = either(ge(date, STEPS), this.terminal(state), this.held(date, state));
    if (!obstacle) return { ...free, isStopped: 0 };
    const t = timeOf(date);
    const stopped = this.#formula(t, state, (x) => obstacle(t, x));
    const pays = gt(stopped.y, free.y);
    const isStopped = mayStop ? and(mayStop, pays) : pays;
    return { ...either(isStopped, stopped, free), isStopped: select(isStopped, 1, 0) };
  }

  /** A rate's mean over the step that ends on `date`, by the trapezoid rule. A jump leaves the last date without a Z. */
  overStep(date: Value, before: Expr, after: Expr): Expr {
    const mean = add(before, mul(0.5, sub(after, before)));
    return this.equation.jumps ? select(ge(date, STEPS), before, mean) : mean;
  }
}

const either = (condition: Expr, a: Reading, b: Reading): Reading => ({
  y: select(condition, a.y, b.y),
  z: select(condition, a.z, b.z),
  f: select(condition, a.f, b.f),
});
