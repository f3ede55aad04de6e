// All that a policy can know and do. No noise and no control is in scope here, so nothing built on it can see ahead.
import { floor, formula, formulaNames, parameter, SCALAR, stack, toExpr, toReal, mul } from '@kolmo/kernel';
import type { Expr, FormulaFunction, Value } from '@kolmo/kernel';
import { refuse } from '@kolmo/kernel/errors';
import type { Formula } from '@kolmo/sde';
import { declareParameters } from '@kolmo/sde/engine';
import { project, rangeOf, type Limits } from './constraints.js';
import { Layout, shaped, type Named } from './layout.js';
import type { ControlledProcess, Numbers } from './process.js';

/** The part of a process that a policy keeps. */
export type Outline = Pick<
  ControlledProcess,
  'horizon' | 'steps' | 'parameters' | 'state' | 'controls' | 'noise' | 'define' | 'observe'
>;

const CLOCK = ['t', 'dt', 'T', 'k', 'steps'];

export const parsed = (
  text: Formula,
  scope: Named,
  field: string,
  functions?: Record<string, FormulaFunction>,
): Expr => (typeof text === 'number' ? toExpr(text) : toReal(formula(text, scope, { field, functions })));

function checkDistinct(outline: Outline): void {
  const owners = new Map(CLOCK.map((name) => [name, 'the clock']));
  for (const group of ['parameters', 'state', 'controls', 'noise', 'define'] as const) {
    for (const name of Object.keys(outline[group] ?? {})) {
      if (owners.has(name))
        refuse(`${group}.${name}`, `has a name that ${owners.get(name)} already uses. Rename it`);
      owners.set(name, group);
    }
  }
  for (const group of ['state', 'controls', 'observe'] as const)
    if (outline[group] && Object.keys(outline[group]).length === 0)
      refuse(group, 'must name at least one entry');
}

export class View {
  readonly outline: Outline;
  readonly dt: number;
  readonly state: Layout;
  readonly controls: Layout;
  readonly noise: Layout;
  readonly observations: Layout;
  /** The middle and the half width of each control's range. */
  readonly middles: number[] = [];
  readonly reaches: number[] = [];
  /** The parameters as formulas, and their values for a kernel's call. */
  readonly parameters: Named;
  readonly values: Readonly<Record<string, Numbers>>;
  /** Names whose values are not known when the policy acts. */
  readonly #unknown: Set<string>;

  constructor({ horizon, steps, parameters, state, controls, noise, define, observe }: Outline) {
    this.outline = structuredClone({ horizon, steps, parameters, state, controls, noise, define, observe });
    checkDistinct(this.outline);
    this.dt = horizon / steps;
    ({ scope: this.parameters, values: this.values } = declareParameters(
      'parameters',
      this.outline.parameters,
    ));
    this.controls = new Layout(Object.entries(controls).map(([name, { size }]) => [name, size ?? SCALAR]));
    this.noise = new Layout(
      Object.entries(noise ?? {}).map(([name, kind]) => [
        name,
        (typeof kind === 'object' && kind.size) || SCALAR,
      ]),
    );
    for (const [name, control] of Object.entries(controls)) {
      const [low, high] = rangeOf(control, `controls.${name}`);
      this.middles.push(...Array<number>(control.size ?? 1).fill((low + high) / 2));
      this.reaches.push(...Array<number>(control.size ?? 1).fill((high - low) / 2));
    }
    this.#unknown = new Set([...Object.keys(controls), ...Object.keys(noise ?? {})]);
    for (const [name, text] of Object.entries(define ?? {}))
      if (this.#firstUnknown(text, `define.${name}`)) this.#unknown.add(name);

    this.state = Layout.of(this.start(this.noise.unpack(parameter('noise', this.noise.size || 1))));
    const sample = this.state.unpack(parameter('state', this.state.size));
    this.observations = Layout.of(this.#observed(0, sample));
    this.constrain(0, sample, parameter('wanted', this.controls.size));
  }

  #firstUnknown(text: Formula, field: string): string | undefined {
    if (typeof text === 'number') return undefined;
    return formulaNames(text, { field }).variables.find((name) => this.#unknown.has(name));
  }

  /** Between dates `k` has a fraction, which only `t` keeps. */
  clock(k: Value): Named {
    const { horizon, steps } = this.outline;
    const step = toReal(k);
    return {
      k: floor(step),
      t: mul(step, this.dt),
      dt: toExpr(this.dt),
      T: toExpr(horizon),
      steps: toExpr(steps),
    };
  }

  start(noise: Named, parameters: Named = this.parameters): Named {
    const scope = { ...parameters, ...this.clock(0), ...noise };
    return Object.fromEntries(
      Object.entries(this.outline.state).map(([name, value]) => [
        name,
        typeof value === 'object' ? stack([...value]) : parsed(value, scope, `state.${name}`),
      ]),
    );
  }

  /** A formula of what is known at step `k`, before the control is chosen. */
  known(text: Formula, k: Value, state: Named, field: string, parameters: Named = this.parameters): Expr {
    const ahead = this.#firstUnknown(text, field);
    if (ahead)
      refuse(
        field,
        `uses ${ahead}, which is not known yet: it is a control or a step's noise, or depends on one. Keep past values in the state`,
      );
    const scope = { ...parameters, ...this.clock(k), ...state };
    const definitions = Object.entries(this.outline.define ?? {});
    const needed = new Set(typeof text === 'string' ? formulaNames(text, { field }).variables : []);
    for (const [name, body] of definitions.toReversed())
      if (needed.has(name) && typeof body === 'string')
        formulaNames(body).variables.forEach((used) => needed.add(used));
    for (const [name, body] of definitions)
      if (needed.has(name)) scope[name] = parsed(body, scope, `define.${name}`);
    return parsed(text, scope, field);
  }

  #observed(k: Value, state: Named): Named {
    const { observe } = this.outline;
    if (!observe) return state;
    return Object.fromEntries(
      Object.entries(observe).map(([name, text]) => [name, this.known(text, k, state, `observe.${name}`)]),
    );
  }

  observe(k: Value, state: Named): Expr {
    return this.observations.pack(this.#observed(k, state));
  }

  /** The allowed controls nearest to a row of wanted ones. */
  constrain(k: Value, state: Named, wanted: Expr): Named {
    const choices = Object.entries(this.controls.unpack(wanted)).map(([name, value], at) => {
      const limits: Limits = {};
      for (const key of ['min', 'max', 'sum', 'maxSum'] as const) {
        const [text, field] = [this.outline.controls[name][key], `controls.${name}.${key}`];
        const length = key === 'min' || key === 'max' ? value.length : SCALAR;
        if (text !== undefined) limits[key] = shaped(this.known(text, k, state, field), length, field);
      }
      return [name, project(value, limits, this.reaches[this.controls.entries[at].offset])] as const;
    });
    return Object.fromEntries(choices);
  }
}
