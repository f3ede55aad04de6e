import { blameFile, floatTensor, decodeKind, encodeModel, type ModelFile } from '@kolmo/io/model-file';
import type { Model, Parts } from './parts.js';
import { layoutOf, tensorsOf } from './weights.js';

type Bytes = Uint8Array | ArrayBuffer;

const KIND = 'nn-model';

export function vectorIn(file: ModelFile, key: string, length: number, name: string): Float64Array {
  try {
    return floatTensor(file, key, length);
  } catch (cause) {
    return blameFile(name, cause);
  }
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
