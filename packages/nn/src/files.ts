import { decodeKind, encodeModel, type ModelFile } from '@kolmo/io/model-file';
import { InputError } from '@kolmo/kernel/errors';
import type { Model, Parts } from './parts.js';
import { layoutOf, tensorsOf } from './weights.js';

type Bytes = Uint8Array | ArrayBuffer;

const KIND = 'nn-model';

export function vectorIn({ tensors }: ModelFile, key: string, length: number, name: string): Float64Array {
  const data = tensors[key]?.data;
  if (data instanceof Float64Array && data.length === length && data.every(Number.isFinite)) return data;
  throw new InputError(`${name} is corrupt: its tensor ${key} must hold ${length} finite F64 numbers.`);
}

/** A model file with one named tensor for each array of weights. `details` is any JSON to keep with it. */
export function modelToBytes(model: Model, details?: unknown): Uint8Array<ArrayBuffer> {
  const views = tensorsOf(model);
  const tensors = layoutOf(model.parts).slots.map(({ name, shape, copies }) => [
    name,
    { shape: copies > 1 ? [copies, ...shape] : shape, data: views[name] },
  ]);
  return encodeModel({
    kind: KIND,
    scaling: { parts: model.parts },
    details,
    tensors: Object.fromEntries(tensors),
  });
}

/** Errors call the file `name`. */
export function modelFromBytes<P extends Parts = Parts>(
  bytes: Bytes,
  name: string = 'The model file',
): Model<P> & { readonly details?: unknown } {
  const file = decodeKind(bytes, name, [KIND]);
  const parts = (file.scaling as { parts: P } | undefined)?.parts as P;
  const { slots, size } = layoutOf(parts);
  const weights = new Float64Array(size);
  for (const slot of slots) weights.set(vectorIn(file, slot.name, slot.length, name), slot.offset);
  return { parts, weights, details: file.details };
}
