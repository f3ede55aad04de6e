// Kingma and Ba's Adam, with Loshchilov and Hutter's decoupled weight decay.
import {
  add,
  column,
  defineKernel,
  div,
  max,
  min,
  mul,
  parameter,
  repeatedRun,
  sqrt,
  square,
  sub,
} from '@kolmo/kernel';
import type { Kernel, RunOptions, Stage } from '@kolmo/kernel';
import { refuse } from '@kolmo/kernel/errors';
import { quote } from '@kolmo/kernel/messages';
import { positiveNumber } from '@kolmo/kernel/settings';
import { dot } from '@kolmo/math';
import { DEFAULT_PREFIX, type Slot } from './bind.js';
import { isTrained } from './objective.js';
import type { SlotValue } from './tensor.js';
import { byWeight, lowerOf, upperOf, type Layout } from './weights.js';

export interface AdamOptions {
  /** Default 0.9. */
  readonly beta1?: number;
  /** Default 0.999. */
  readonly beta2?: number;
  /** Default 1e-8. */
  readonly epsilon?: number;
  /** Each step shrinks the matrices by this times the learning rate. Default 0. */
  readonly weightDecay?: number;
  /** A longer gradient is scaled to this length. Default: none is. */
  readonly clip?: number;
}

export const ADAM_SETTINGS = ['beta1', 'beta2', 'epsilon', 'weightDecay', 'clip'] as const;

export interface AdamState {
  /** Steps taken. */
  step: number;
  readonly weights: Float64Array;
  /** Running means of the gradient and of its square. Each step replaces them, and a later one reuses the arrays. */
  mean: Float64Array;
  square: Float64Array;
}

type Sums = Readonly<Record<string, Float64Array>>;

export interface Adam {
  readonly clips: boolean;
  /** Moves the state by gradients summed over `rows`. It returns false, and moves nothing, if they are not finite. */
  update(sums: Sums, rows: number, rate: number): Promise<boolean>;
  /**
   * The next updates, one for each rate, as a stage of a chain. Links must bring it the `gradient` and, if it clips,
   * that vector's `squaredLength`, and carry its `weights`, `mean` and `square` on.
   */
  stage(rows: number, rates: readonly number[]): Stage;
}

/** The parameters of a chain's first step, and the values of the same for the steps after it. */
export function firstAndLater(
  steps: readonly Readonly<Record<string, number>>[],
): [first: Readonly<Record<string, number>>, later: Record<string, Float64Array>] {
  const [first, ...later] = steps;
  const series = Object.keys(first).map((name) => [name, new Float64Array(later.map((step) => step[name]))]);
  return [first, Object.fromEntries(series)];
}

/** A row is one weight. */
function defineUpdate(): Kernel<'weights' | 'mean' | 'square', 'check'> {
  const [beta1, beta2, own] = [parameter('beta1'), parameter('beta2'), column('own')];
  const scale = min(parameter('share'), div(parameter('clip'), sqrt(parameter('squaredLength'))));
  const slope = mul(column('gradient'), scale);
  const mean = add(mul(beta1, column('mean')), mul(sub(1, beta1), slope));
  const squares = add(mul(beta2, column('square')), mul(sub(1, beta2), square(slope)));
  const kept = mul(column('weights'), sub(1, mul(parameter('rate'), column('decay'))));
  const moved = sub(kept, div(mul(parameter('size'), own, mean), add(sqrt(squares), parameter('epsilon'))));
  const weights = min(max(moved, column('lower')), column('upper'));
  return defineKernel({ outputs: { weights, mean, square: squares }, sums: { check: squares } });
}

let updateKernel: ReturnType<typeof defineUpdate> | undefined;
/** A chain is checked once, at its end: a square that is not finite stays so. */
let uncheckedKernel: Kernel | undefined;

/** One number where all are the same, which the kernel then need not read for each weight. */
function columnOf(layout: Layout, valueOf: (slot: Slot) => SlotValue): number | Float64Array {
  const [first, ...others] = layout.slots.map(valueOf);
  return typeof first === 'number' && others.every((value) => value === first)
    ? first
    : byWeight(layout, valueOf);
}

/** Joins the tensors' gradients into one vector. A kernel's sums usually lie so already, and need no copy. */
function gradientReader({ slots, size }: Layout): (sums: Sums) => Float64Array {
  const trained = slots
    .filter(isTrained)
    .map(({ name, offset }) => [`${DEFAULT_PREFIX}.${name}`, offset] as const);
  let joined: Float64Array | undefined;
  return (sums) => {
    const { buffer, byteOffset } = sums[trained[0][0]];
    const isInPlace = ([name, offset]: (typeof trained)[number]): boolean =>
      sums[name].buffer === buffer && sums[name].byteOffset === byteOffset + 8 * offset;
    if (trained.length === slots.length && trained.every(isInPlace))
      return new Float64Array(buffer, byteOffset, size);
    joined ??= new Float64Array(size);
    for (const [name, offset] of trained) joined.set(sums[name], offset);
    return joined;
  };
}

/** `where` is asked at the first step. The weights are kept in float64, whatever precision the gradient has. */
export function adam(layout: Layout, state: AdamState, options: AdamOptions, where: () => RunOptions): Adam {
  const { beta1 = 0.9, beta2 = 0.999, epsilon = 1e-8, weightDecay = 0, clip } = options;
  for (const [field, value] of Object.entries({ beta1, beta2 })) {
    if (!(value >= 0 && value < 1)) refuse(field, `must be at least 0 and below 1, got ${quote(value)}`);
  }
  positiveNumber('epsilon', epsilon);
  if (weightDecay !== 0) positiveNumber('weightDecay', weightDecay);
  if (clip !== undefined) positiveNumber('clip', clip);
  const gradientIn = gradientReader(layout);
  const fixed = {
    weights: state.weights,
    own: columnOf(layout, ({ rate }) => rate),
    decay: columnOf(layout, ({ role, rate }) => (role === 'matrix' ? rate * weightDecay : 0)),
    lower: columnOf(layout, lowerOf),
    upper: columnOf(layout, upperOf),
  };
  const constants = { beta1, beta2, clip: clip ?? Infinity };
  const kernel = (updateKernel ??= defineUpdate());
  let run: ReturnType<typeof repeatedRun<'weights' | 'mean' | 'square', 'check'>> | undefined;

  /** Both bias corrections are folded into the step's size and epsilon. */
  function ofStep(step: number, rate: number): Record<string, number> {
    const root = Math.sqrt(1 - beta2 ** (step + 1));
    return { rate, size: (rate * root) / (1 - beta1 ** (step + 1)), epsilon: epsilon * root };
  }

  const callOf = (
    gradient: Float64Array,
    rows: number,
    squaredLength: number,
    own: object,
  ): Stage['call'] => ({
    rows: layout.size,
    parameters: Object.assign({ share: 1 / rows, squaredLength }, constants, own),
    columns: { gradient, mean: state.mean, square: state.square, ...fixed },
  });

  return {
    clips: clip !== undefined,
    async update(sums, rows, rate) {
      run ??= repeatedRun(kernel, where());
      const gradient = gradientIn(sums);
      const squaredLength = clip === undefined ? 0 : dot(gradient, gradient);
      const result = await run(callOf(gradient, rows, squaredLength, ofStep(state.step, rate)));
      const isFinite = Number.isFinite(result.sums.check[0]);
      state.mean = isFinite ? result.outputs.mean : state.mean.slice();
      state.square = isFinite ? result.outputs.square : state.square.slice();
      if (!isFinite) return false;
      state.weights.set(result.outputs.weights);
      state.step++;
      return true;
    },
    stage(rows, rates) {
      const [first, later] = firstAndLater(rates.map((rate, k) => ofStep(state.step + k, rate)));
      const call = callOf(new Float64Array(layout.size), rows, 0, first);
      return { kernel: (uncheckedKernel ??= { ...kernel, sums: {} }), call, later };
    },
  };
}
