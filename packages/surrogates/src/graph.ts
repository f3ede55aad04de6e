import { quote } from '@kolmo/kernel/messages';
import {
  and,
  ge,
  InputError,
  isExpr,
  le,
  mul,
  parameter,
  SCALAR,
  select,
  toReal,
  type Expr,
  type Value,
} from '@kolmo/kernel';
import { unknownName } from './domain.js';
import type { FittedModel, ModelKind } from './model.js';
import { admitted } from './point-reader.js';

/** Turns fitted numbers into a run-time parameter. `key` tells one model's parameters apart. */
export type Weight = (key: string, value: number | Float64Array) => Expr;

/** A kind of model with, if it has one, its form as a formula of the inputs in the domain's order. */
export interface SurrogateKind extends ModelKind {
  formula?(model: FittedModel, weight: Weight): (x: readonly Expr[]) => Expr;
  /** What must hold besides the domain, if the evaluator has `whyOutside`. */
  conditions?(model: FittedModel, weight: Weight): (x: readonly Expr[]) => Expr[];
}

export interface SurrogateGraph<Name extends string = string> {
  /** Pass these to `run` with the kernel's other parameters. */
  readonly parameters: Readonly<Record<string, number | Float64Array>>;
  /** A kernel cannot throw, so outside the domain the value and its derivatives are NaN. */
  predict(point: Readonly<Record<Name, Value>>): Expr;
  /** Whether the point is in the domain, to `select` something else where it is not. */
  contains(point: Readonly<Record<Name, Value>>): Expr;
}

/** Each call of `weight` adds to `parameters`. */
export function collectWeights(prefix: string): Pick<SurrogateGraph, 'parameters'> & { weight: Weight } {
  const parameters: Record<string, number | Float64Array> = {};
  const weight: Weight = (key, value) => {
    const name = `${prefix}_${key}`;
    const isScalar = typeof value === 'number';
    parameters[name] = isScalar ? value : value.slice();
    return parameter(name, isScalar ? undefined : value.length);
  };
  return { weight, parameters };
}

export function graphOf(kind: SurrogateKind, model: FittedModel, prefix: string): SurrogateGraph {
  if (!kind.formula) throw new InputError(`A ${kind.name} surrogate has no formula to compile.`);
  const { weight, parameters } = collectWeights(prefix);
  const formula = kind.formula(model, weight);
  const conditions = kind.conditions?.(model, weight);
  const bounds = model.domain.map((axis, i) =>
    admitted(axis).map((end, side) => weight(`end${side}_${i}`, end)),
  );
  const names = model.domain.map(({ name }) => name);

  const read = (point: Readonly<Record<string, Value>>): Expr[] => {
    const stranger = unknownName(point, names);
    if (stranger) throw new InputError(stranger);
    return names.map((field) => {
      const x = point[field];
      if (typeof x === 'number' || (isExpr(x) && x.length === SCALAR)) return toReal(x);
      throw new InputError(`${field} must be a number or a scalar formula, got ${quote(x)}.`, { field });
    });
  };
  const inside = (x: readonly Expr[]): Expr =>
    bounds
      .map(([lower, upper], i) => and(ge(x[i], lower), le(x[i], upper)))
      .concat(conditions?.(x) ?? [])
      .reduce((a, b) => and(a, b));

  return {
    parameters,
    contains: (point) => inside(read(point)),
    predict(point) {
      const x = read(point);
      // Selecting between the value and NaN would leave derivatives of 0 outside.
      return mul(formula(x), select(inside(x), 1, NaN));
    },
  };
}
