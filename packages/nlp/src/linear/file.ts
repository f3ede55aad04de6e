import { decodeKind, encodeModel, type Tensor } from '@kolmo/io/model-file';
import { InputError } from '@kolmo/kernel/errors';
import { FAMILIES, FEATURE_VERSION } from '../features/extract.js';
import type { TextModelState } from './model.js';

const KIND = 'text-linear';
/** The byte that stands for a weight of 0. */
const MIDDLE = 127;

/** Bytes, and for each feature the weight that a difference of 1 in them means. */
function rounded(weights: Float32Array, classes: number): Record<string, Tensor> {
  const shape = [weights.length / classes, classes];
  const steps = new Float32Array(shape[0]).map(
    (_, row) => Math.max(...weights.subarray(row * classes, (row + 1) * classes).map(Math.abs)) / MIDDLE,
  );
  const data = Uint8Array.from(
    weights,
    (weight, i) => MIDDLE + Math.round(weight / steps[Math.floor(i / classes)] || 0),
  );
  return { weights: { shape, data }, steps: { shape: [shape[0]], data: steps } };
}

export function bytesOf(state: TextModelState, isCompact: boolean): Uint8Array<ArrayBuffer> {
  const { labels, vocabulary, weights, ...recorded } = state;
  const { hashes, scales, familyWeights } = vocabulary;
  return encodeModel({
    kind: KIND,
    ...recorded,
    scaling: { featureVersion: FEATURE_VERSION, labels, familyWeights },
    tensors: {
      hashes: { shape: [hashes.length], data: hashes },
      scales: { shape: [scales.length], data: scales },
      ...(isCompact
        ? rounded(weights, labels.length)
        : { weights: { shape: [hashes.length + 1, labels.length], data: weights } }),
    },
  });
}

export function stateOf(bytes: Uint8Array | ArrayBuffer, name: string): TextModelState {
  const { kind: _, scaling, tensors, ...recorded } = decodeKind(bytes, name, [KIND], 'a text classifier');
  const { seed, validation, details } = recorded as TextModelState;
  const { featureVersion, labels, familyWeights } = (scaling ?? {}) as Record<string, unknown>;
  if (Number(featureVersion) > FEATURE_VERSION) {
    throw new InputError(`${name} reads text in a way that is newer than this release. Update Kolmo.`);
  }
  const [hashes, scales, stored, steps] = ['hashes', 'scales', 'weights', 'steps'].map(
    (key) => tensors[key]?.data,
  );
  const corrupt = new InputError(`${name} is corrupt: its labels, features and weights do not fit together.`);
  if (!Array.isArray(labels) || !Array.isArray(familyWeights) || !stored) throw corrupt;
  const weights = new Float32Array(stored);
  for (let i = 0; steps && i < weights.length; i++) {
    weights[i] = (stored[i] - MIDDLE) * steps[Math.floor(i / labels.length)];
  }
  const fits =
    hashes instanceof Int32Array &&
    scales instanceof Float32Array &&
    scales.length === hashes.length &&
    weights.length === (hashes.length + 1) * labels.length &&
    [weights, scales, Float32Array.from(familyWeights)].every((numbers) => numbers.every(Number.isFinite)) &&
    labels.every((label) => typeof label === 'string') &&
    familyWeights.length === FAMILIES.length &&
    validation &&
    details;
  if (!fits) throw corrupt;
  return { labels, vocabulary: { hashes, scales, familyWeights }, weights, seed, validation, details };
}
