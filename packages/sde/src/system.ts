import { broadcast, constant, formula, InputError, parameter, rewrite, SCALAR, toReal } from '@kolmo/kernel';
import type { Expr } from '@kolmo/kernel';
import { mixerOf, type Mixer } from './correlation.js';
import type { Step } from './dynamics.js';
import { LIMITS } from './limits.js';
import type { Equations, ModelEquations } from './models/equations.js';
import type { Formula } from './models/fields.js';

export interface Variable {
  readonly name: string;
  /** Stands for the state in `drift` and `diffusion`, and has its length. */
  readonly symbol: Expr;
  readonly initial: Expr;
  readonly drift: Expr;
  readonly diffusion: Expr;
  /** The position of its first Brownian motion, if it has a diffusion. */
  readonly firstFactor: number | undefined;
  readonly absorbedAt: number | undefined;
}

export interface JumpKind {
  readonly intensity: Expr;
  /** By the name of the state. */
  readonly sizes: ReadonlyMap<string, Expr>;
  readonly compensated: boolean;
}

/** Stand for a jump's own normal and uniform in its sizes. */
export const JUMP_NOISE = { Z: /* @__PURE__ */ parameter('jump.Z'), U: /* @__PURE__ */ parameter('jump.U') };

/** A model's equations as graphs, for a scheme to discretise. */
export interface System {
  /** All that the graphs depend on. */
  readonly key: string;
  /** The kernel parameters, named `model.NAME`. */
  readonly values: Readonly<Record<string, ArrayLike<number> | number>>;
  readonly variables: readonly Variable[];
  readonly asset: Variable;
  readonly jumps: readonly JumpKind[];
  /** The number of Brownian motions. */
  readonly factors: number;
  readonly mixer: Mixer;
  readonly spot: Expr;
  /** Stands for the time in the coefficients. */
  readonly time: Expr;
  /** Stand for the rate and the yield. */
  readonly rates: readonly Expr[];
  /** A coefficient with its symbols replaced by a step's values, the states by name, and any `others`. */
  at(
    coefficient: Expr,
    step: Step,
    states: Readonly<Record<string, Expr>>,
    others?: readonly (readonly [symbol: Expr, value: Expr])[],
  ): Expr;
}

/** A kernel parameter that is a vector if `count` is above 1. */
export const perAsset = (name: string, count: number): Expr => parameter(name, count > 1 ? count : undefined);

/** Kernel parameters for a record of numbers and lists, and their values, both under `prefix.NAME`. */
export function declareParameters(
  prefix: string,
  given: Equations['parameters'] = {},
): { scope: Record<string, Expr>; values: Record<string, number | readonly number[]>; key: string } {
  const entries = Object.entries(given).map(([name, value]) => {
    const length = typeof value === 'number' ? undefined : value.length;
    return { name, value, symbol: parameter(`${prefix}.${name}`, length) };
  });
  return {
    scope: Object.fromEntries(entries.map(({ name, symbol }) => [name, symbol])),
    values: Object.fromEntries(entries.map(({ symbol, value }) => [symbol.name, value])),
    key: entries.map(({ name, symbol }) => `${name}:${symbol.length}`).join(),
  };
}

/** A user's formula as a real number or vector. Faults are reported under `field`. */
export function parseFormula(text: Formula, scope: Readonly<Record<string, Expr>>, field: string): Expr {
  return typeof text === 'number' ? constant(text) : toReal(formula(text, scope, { field }));
}

function parseCoefficient(text: Formula, scope: Record<string, Expr>, field: string, length: number): Expr {
  const value = parseFormula(text, scope, field);
  if (value.length === SCALAR || value.length === length) return value;
  const message = `${field} gives a list of ${value.length} values, but its state has ${length || 1}. Pick one with [0], or combine them with sum or mean.`;
  throw new InputError(message, { field });
}

export function systemOf(equations: ModelEquations, assets: number, differentiable: boolean): System {
  const declared = declareParameters('model', equations.parameters);
  const spot = perAsset('spot', assets);
  const [time, r, q] = [
    parameter('step.time'),
    parameter('step.rate'),
    perAsset('step.dividendYield', assets),
  ];

  const starts = Object.entries(equations.state).map(([name, text]) => {
    const initial = parseFormula(text, { ...declared.scope, spot }, `model.state.${name}`);
    return { name, initial, symbol: parameter(`state.${name}`, initial.length || undefined) };
  });
  const symbols = Object.fromEntries(starts.map(({ name, symbol }) => [name, symbol]));
  const given = { ...declared.scope, ...symbols, spot, t: time, r, q };
  const scope = { ...given, ...equations.derived?.formulas(given) };
  const absorbing = new Map(Object.entries(equations.absorbedAt ?? {}));

  let factors = 0;
  const variables = starts.map((start): Variable => {
    const { name, symbol } = start;
    const [drift, diffusion] = (['drift', 'diffusion'] as const).map((part) => {
      const text = new Map(Object.entries(equations[part] ?? {})).get(name) ?? 0;
      return parseCoefficient(text, scope, `model.${part}.${name}`, symbol.length);
    });
    const firstFactor = Object.hasOwn(equations.diffusion ?? {}, name) ? factors : undefined;
    if (firstFactor !== undefined) factors += symbol.length || 1;
    return { ...start, drift, diffusion, firstFactor, absorbedAt: absorbing.get(name) };
  });
  const jumps = (equations.jumps ?? []).map(({ intensity, size, compensated = false }, k): JumpKind => {
    const field = `model.jumps[${k}]`;
    const sizes = Object.entries(size).map(([name, text]) => {
      const { length } = symbols[name];
      return [
        name,
        parseCoefficient(text, { ...scope, ...JUMP_NOISE }, `${field}.size.${name}`, length),
      ] as const;
    });
    const rate = parseCoefficient(intensity, scope, `${field}.intensity`, SCALAR);
    return { intensity: rate, sizes: new Map(sizes), compensated };
  });
  if (factors + jumps.length < 1 || factors > 2 * LIMITS.assets) {
    const message = `model.diffusion must give between 1 and ${2 * LIMITS.assets} Brownian motions, got ${factors}.`;
    throw new InputError(message, { field: 'model.diffusion' });
  }
  const asset = variables.find(({ name }) => name === 'S') ?? variables[0];
  const own = asset.firstFactor === 1 ? 1 : 0;
  const mixer = mixerOf(equations, { size: factors, own, differentiable });
  const { state, drift, diffusion, absorbedAt, derived } = equations;
  const formulas = [state, drift, diffusion, equations.jumps, absorbedAt, derived?.key];
  return {
    key: JSON.stringify([assets, declared.key, formulas, mixer.key]),
    values: { ...declared.values, ...mixer.values, ...derived?.values },
    variables,
    asset,
    jumps,
    factors,
    mixer,
    spot,
    time,
    rates: [r, q],
    at(coefficient, step, states, others = []) {
      const pairs = [
        [time, step.time],
        [r, step.rate],
        [q, step.dividendYield],
        ...variables.map(({ name, symbol }) => [symbol, broadcast(states[name], symbol.length)] as const),
        ...others,
      ];
      const values = new Map(pairs.map(([symbol, value]) => [symbol.name, value]));
      return rewrite(
        [coefficient],
        (node, { op, name }) => (op === 'parameter' && values.get(name)) || node,
      )[0];
    },
  };
}
