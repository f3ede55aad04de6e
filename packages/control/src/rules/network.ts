// One network for all dates. It reads the time and the standardised observations, and its outputs of ±1 span each range.
import { add, mul, parameter, stack, sub, type Expr, type Kernel, type Value } from '@kolmo/kernel';
import { bind, mlp, parametersOf, type Activation, type Model, type Network } from '@kolmo/nn';
import type { View } from '../view.js';
import { decisionKernel, type KernelValues, type Rule } from './rule.js';

export interface Scaling {
  readonly centres: readonly number[];
  /** Reciprocals of the observations' deviations. */
  readonly scales: readonly number[];
}

export interface NetworkShape {
  readonly hidden?: readonly number[] | undefined;
  readonly activation?: Activation | undefined;
}

export type Actor = Model<{ readonly actor: Network }>;

export const networkFor = (
  view: View,
  outputs: number,
  { hidden = [16, 16], activation = 'silu' }: NetworkShape,
): Network => mlp({ inputs: 1 + view.observations.size, hidden, activation, outputs, outputGain: 0 });

/** The scaling is read from the parameters that `scalingValues` names, so that a new one needs no new kernel. */
export function inputsOf(view: View, t: Value, seen: Expr, prefix: string): Expr[] {
  const [centres, scales] = ['centres', 'scales'].map((name) => parameter(`${prefix}.${name}`, seen.length));
  return [sub(mul(t, 3 / view.outline.horizon), 1.5), mul(sub(seen, centres), scales)];
}

export const scalingValues = ({ centres, scales }: Scaling, prefix: string): KernelValues => ({
  [`${prefix}.centres`]: centres,
  [`${prefix}.scales`]: scales,
});

export const controlsOf = (view: View, outputs: Expr): Expr =>
  add(stack(view.middles), mul(stack(view.reaches), outputs));

export class NetworkRule implements Rule {
  readonly type = 'network';
  #kernel: Kernel | undefined;
  readonly #values: KernelValues;

  constructor(
    readonly view: View,
    readonly model: Actor,
    readonly scaling: Scaling,
  ) {
    this.#values = this.valuesAs('policy');
  }

  ofObservations(t: Expr, seen: Expr, prefix: string): Expr {
    return controlsOf(this.view, bind(this.model.parts, prefix).actor(inputsOf(this.view, t, seen, prefix)));
  }

  valuesAs(prefix: string): KernelValues {
    return { ...parametersOf(this.model, prefix), ...scalingValues(this.scaling, prefix) };
  }

  at(): { kernel: Kernel; parameters: KernelValues } {
    const { view } = this;
    this.#kernel ??= decisionKernel(view, (k, state) =>
      this.ofObservations(view.clock(k).t, view.observe(k, state), 'policy'),
    );
    return { kernel: this.#kernel, parameters: this.#values };
  }

  saved(): ReturnType<Rule['saved']> {
    const { parts, weights } = this.model;
    return {
      scaling: { ...this.scaling, parts },
      tensors: { weights: { shape: [weights.length], data: weights } },
    };
  }
}
