// A process as formulas: its noise, one step, and the end. Costs are positive here, whatever the goal.
import { add, bits, drawNormals, drawUniform, eq, gather, loop, mul, neg, parameter } from '@kolmo/kernel';
import { max, min, randomStream, SCALAR, scatter, select, stack, sub, unset } from '@kolmo/kernel';
import type { Expr, FormulaFunction, RandomStream, Value } from '@kolmo/kernel';
import { refuse } from '@kolmo/kernel/errors';
import { validate } from '@kolmo/market';
import { mixerOf } from '@kolmo/sde/engine';
import { Layout, shaped, type Named } from './layout.js';
import type { Policy } from './policy.js';
import { processSchema, signOf, type ControlledProcess, type Numbers } from './process.js';
import type { KernelValues } from './rules/rule.js';
import { parsed, View } from './view.js';

/** Whose noise it is. Paths 2n and 2n + 1 mirror each other. */
export interface Source {
  readonly path: Expr;
  readonly stream?: Value;
}

/** The name of the Brownian motions among the draws. No formula can spell it. */
const BROWNIAN = 'dW.';

function drawUniforms(start: RandomStream, count: number): [Expr, RandomStream] {
  const { values, stream } = loop({
    count,
    state: { stream: start, values: unset(count) },
    step(state, i) {
      const [value, next] = drawUniform(state.stream);
      return { stream: next, values: scatter(state.values, i, value) };
    },
  });
  return [values, stream];
}

/** Calls a policy on each element of its arguments. */
function callerOf(name: string, { rule, view }: Policy, t: Expr): FormulaFunction {
  const field = `policies.${name}`;
  if (!rule.ofObservations || view.controls.size !== 1)
    refuse(field, 'must be a network policy with one control');
  const { min: low = -Infinity, max: high = Infinity, size } = Object.values(view.outline.controls)[0];
  if (typeof low !== 'number' || typeof high !== 'number' || size !== undefined)
    refuse(field, 'sees no state here, so its control must be one number with numbers as bounds');
  return (...given) => {
    const values = given.map((argument) => argument.evaluate());
    if (values.length !== view.observations.size)
      refuse(
        field,
        `takes its observations, ${view.observations.labels.join(', ')}, and got ${values.length} arguments`,
      );
    const count = Math.max(...values.map(({ length }) => length));
    const one = (seen: Expr[]): Expr =>
      min(max(gather(rule.ofObservations!(t, stack(seen), field), 0), low), high);
    if (count === SCALAR) return one(values);
    const lists = values.map((value) => shaped(value, count, field));
    return loop({
      count,
      state: unset(count),
      step: (all, i) => scatter(all, i, one(lists.map((list) => gather(list, i)))),
    });
  };
}

export class Dynamics {
  readonly process: ControlledProcess;
  readonly view: View;
  /** For a kernel's call. The dynamics read their own copy of the parameters, which a scenario may change. */
  readonly values: KernelValues;
  readonly parameters: Named;
  readonly #diffusing: Layout;
  readonly #mix: (normals: Expr) => Expr;

  constructor(given: ControlledProcess) {
    const process = (this.process = validate(processSchema, given));
    const view = (this.view = new View(process));
    this.#check();
    this.#diffusing = new Layout(
      view.state.entries
        .filter(({ name }) => process.diffusion?.[name] !== undefined)
        .map(({ name, length }) => [name, length]),
    );
    const mixer = mixerOf(process, {
      size: this.#diffusing.size,
      own: 0,
      differentiable: false,
      field: 'correlation',
    });
    this.#mix = mixer.mix;
    this.parameters = Object.fromEntries(
      Object.entries(view.parameters).map(([name, { length }]) => [
        name,
        parameter(`true.${name}`, length || undefined),
      ]),
    );
    const called = Object.entries(process.policies ?? {}).map(([name, { rule }]) =>
      rule.valuesAs?.(`policies.${name}`),
    );
    this.values = Object.assign({}, view.values, mixer.values, this.valuesIn({}), ...called) as KernelValues;
  }

  #check(): void {
    const { process, view } = this;
    for (const key of ['next', 'drift', 'diffusion'] as const)
      view.state.checkNames(process[key], key, 'states');
    for (const name of Object.keys(process.next ?? {}))
      if (process.drift?.[name] !== undefined || process.diffusion?.[name] !== undefined)
        refuse(`next.${name}`, 'is given beside a drift or diffusion. Keep one of the two');
    for (const key of ['next', 'drift', 'diffusion', 'running', 'scenarios'] as const)
      if (process.step && process[key] !== undefined) refuse(key, 'cannot be given beside a step function');
    if (process.correlation !== undefined && !process.diffusion) refuse('correlation', 'needs a diffusion');
    if (!process.step && process.running === undefined && process.terminal === undefined)
      refuse('terminal', 'or running must be given, or there is nothing to optimise');
    const parameters = Layout.of(view.parameters);
    process.scenarios?.forEach((scenario, i) => {
      parameters.checkNames(scenario, `scenarios[${i}]`, 'parameters');
      parameters.write(
        new Float64Array(parameters.size),
        0,
        { ...process.parameters, ...scenario },
        `scenarios[${i}]`,
      );
    });
  }

  valuesIn(scenario: Readonly<Record<string, Numbers>>): KernelValues {
    const all = Object.entries({ ...this.process.parameters, ...scenario });
    return Object.fromEntries(all.map(([name, value]) => [`true.${name}`, value]));
  }

  /** The draws of step `k`, or with -1 those of the start. Each step has its own stream. */
  draw(k: Value, { path, stream: family }: Source): Named {
    let stream = randomStream({ stream: family, index: bits.shiftRight(path, 1), substream: add(k, 1) });
    const isMirror = eq(bits.and(path, 1), 1);
    const brownian = this.#diffusing.size > 0 ? [{ name: BROWNIAN, length: this.#diffusing.size }] : [];
    const draws = [...this.view.noise.entries, ...brownian].map(({ name, length }) => {
      const kind = this.process.noise?.[name];
      const isUniform = (typeof kind === 'object' ? kind.type : kind) === 'uniform';
      const [values, next] = (isUniform ? drawUniforms : drawNormals)(stream, length || 1);
      stream = next;
      const value = length === SCALAR ? gather(values, 0) : values;
      return [name, select(isMirror, isUniform ? sub(1, value) : neg(value), value)] as const;
    });
    return Object.fromEntries(draws);
  }

  /** One step under controls that already meet their constraints. */
  step(
    k: Value,
    state: Named,
    controls: Named,
    noise: Named,
    parameters = this.parameters,
  ): { next: Named; cost: Expr } {
    const { process, view } = this;
    const scope = { ...parameters, ...view.clock(k), ...state, ...controls, ...noise };
    const functions = Object.fromEntries(
      Object.entries(process.policies ?? {}).map(([name, policy]) => [name, callerOf(name, policy, scope.t)]),
    );
    for (const [name, text] of Object.entries(process.define ?? {}))
      scope[name] = parsed(text, scope, `define.${name}`, functions);
    const shocks = noise[BROWNIAN] && this.#diffusing.unpack(this.#mix(noise[BROWNIAN]));
    const next = view.state.entries.map(({ name, length }) => {
      const [jump, drift, diffusion] = (['next', 'drift', 'diffusion'] as const).map((key) => {
        const [text, field] = [process[key]?.[name], `${key}.${name}`];
        return text === undefined ? undefined : shaped(parsed(text, scope, field, functions), length, field);
      });
      const drifted = drift ? add(state[name], mul(view.dt, drift)) : state[name];
      return [
        name,
        jump ?? (diffusion ? add(drifted, mul(Math.sqrt(view.dt), diffusion, shocks[name])) : drifted),
      ];
    });
    const amount = shaped(parsed(process.running ?? 0, scope, 'running', functions), SCALAR, 'running');
    return { next: Object.fromEntries(next) as Named, cost: mul(signOf(process), amount) };
  }

  terminal(state: Named, parameters = this.parameters): Expr {
    const { process, view } = this;
    const amount = view.known(process.terminal ?? 0, process.steps, state, 'terminal', parameters);
    return mul(signOf(process), shaped(amount, SCALAR, 'terminal'));
  }
}
