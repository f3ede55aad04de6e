import { refuse } from '@kolmo/kernel/errors';
import { quote } from '@kolmo/kernel/messages';
import { seededUniform } from '@kolmo/math/seeded';
import { bindParts, DEFAULT_PREFIX, type Slot } from './bind.js';
import { firstNotFinite } from './not-finite.js';
import type { Model, Parts } from './parts.js';
import type { SlotValue } from './tensor.js';

export interface Layout {
  readonly slots: readonly Slot[];
  /** The length of the flat vector. */
  readonly size: number;
}

/** Where each tensor lies in the flat vector: parts, then layers, in the order given. */
export function layoutOf(parts: Parts): Layout {
  const { slots, size } = bindParts(parts, DEFAULT_PREFIX);
  return { slots, size };
}

export function byWeight({ slots, size }: Layout, valueOf: (slot: Slot) => SlotValue): Float64Array {
  const values = new Float64Array(size);
  for (const slot of slots) {
    const { offset, length, copies } = slot;
    const value = valueOf(slot);
    if (typeof value === 'number') values.fill(value, offset, offset + length);
    else for (let k = 0; k < length; k++) values[offset + k] = value(k % (length / copies));
  }
  return values;
}

export function initialWeights(parts: Parts, seed: number = 1): Float64Array {
  if (!Number.isSafeInteger(seed)) refuse('seed', `must be a whole number, got ${quote(seed)}`);
  const uniform = seededUniform(seed);
  return byWeight(layoutOf(parts), (slot) => (k) => slot.start(uniform, k));
}

export const lowerOf = ({ lower = -Infinity }: Slot): SlotValue => lower;
export const upperOf = ({ upper = Infinity }: Slot): SlotValue => upper;

export function checkWeights({ size }: Layout, weights: ArrayLike<number>, field: string): void {
  if (weights?.length !== size)
    refuse(field, `must hold the model's ${size} weights, got ${weights?.length ?? quote(weights)}`);
}

/** A copy of `start`, or fresh weights. */
export function startingWeights(
  parts: Parts,
  start: ArrayLike<number> | undefined,
  seed: number,
): Float64Array {
  if (start === undefined) return initialWeights(parts, seed);
  checkWeights(layoutOf(parts), start, 'start');
  const bad = firstNotFinite(start);
  if (bad >= 0) refuse('start', `must hold finite numbers, got ${quote(start[bad])} at ${bad}`);
  return new Float64Array(start);
}

export function viewsOf({ slots }: Layout, weights: Float64Array, prefix = ''): Record<string, Float64Array> {
  return Object.fromEntries(
    slots.map(({ name, offset, length }) => [prefix + name, weights.subarray(offset, offset + length)]),
  );
}

function checkedViews({ parts, weights }: Model, prefix: string): Record<string, Float64Array> {
  const layout = layoutOf(parts);
  checkWeights(layout, weights, 'weights');
  return viewsOf(layout, weights, prefix);
}

/** Each tensor by name, such as `price.0.weights` or `level.value`, as a view of the flat vector. */
export const tensorsOf = (model: Model): Record<string, Float64Array> => checkedViews(model, '');

/** The kernel parameters for `bind(model.parts, prefix)`, as views of the flat vector. */
export const parametersOf = (model: Model, prefix: string = 'model'): Record<string, Float64Array> =>
  checkedViews(model, `${prefix}.`);
