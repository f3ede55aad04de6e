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
import type { Kernel, RunOptions } from '@kolmo/kernel';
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

/** Moves the state by gradients summed over `rows`. It returns false, and moves nothing, if they are not finite. */
export type AdamUpdate = (sums: Sums, rows: number, rate: number) => Promise<boolean>;

/** A row is one weight. */
function defineUpdate(): Kernel<'weights' | 'mean' | 'square', 'check'> {
  const [beta1, beta2, own] = [parameter('beta1'), parameter('beta2'), column('own')];
  const slope = mul(column('gradient'), parameter('scale'));
  const mean = add(mul(beta1, column('mean')), mul(sub(1, beta1), slope));
  const squares = add(mul(beta2, column('square')), mul(sub(1, beta2), square(slope)));
  const kept = mul(column('weights'), sub(1, mul(parameter('rate'), column('decay'))));
  const moved = sub(kept, div(mul(parameter('size'), own, mean), add(sqrt(squares), parameter('epsilon'))));
  const weights = min(max(moved, column('lower')), column('upper'));
  return defineKernel({ outputs: { weights, mean, square: squares }, sums: { check: squares } });
}

let updateKernel: ReturnType<typeof defineUpdate> | undefined;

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
export function adam(
  layout: Layout,
  state: AdamState,
  options: AdamOptions,
  where: () => RunOptions,
): AdamUpdate {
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
  let update: ReturnType<typeof repeatedRun<'weights' | 'mean' | 'square', 'check'>> | undefined;

  return async (sums, rows, rate) => {
    update ??= repeatedRun((updateKernel ??= defineUpdate()), where());
    const gradient = gradientIn(sums);
    const scale = Math.min(1 / rows, clip === undefined ? 1 : clip / Math.sqrt(dot(gradient, gradient)));
    // Both bias corrections are folded into the step's size and epsilon.
    const root = Math.sqrt(1 - beta2 ** (state.step + 1));
    const size = (rate * root) / (1 - beta1 ** (state.step + 1));
    const result = await update({
      rows: layout.size,
      parameters: { beta1, beta2, epsilon: epsilon * root, rate, size, scale },
      columns: { gradient, mean: state.mean, square: state.square, ...fixed },
    });
    const isFinite = Number.isFinite(result.sums.check[0]);
    state.mean = isFinite ? result.outputs.mean : state.mean.slice();
    state.square = isFinite ? result.outputs.square : state.square.slice();
    if (!isFinite) return false;
    state.weights.set(result.outputs.weights);
    state.step++;
    return true;
  };
}
