import { InputError } from '@kolmo/kernel/errors';
import type { FittedModel } from '../model.js';
import { SLOTS } from './bins.js';

/** Node 0 is the root. The children of the k-th split made are nodes 2k + 1 and 2k + 2. */
export interface Tree {
  /** `SLOTS * input + bin`, which is also the threshold's place in the edges. Higher bins go right. */
  readonly tests: Int32Array;
  /** The left child, or 0 in a leaf. */
  readonly children: Int32Array;
  /** What a leaf adds to the prediction. */
  readonly values: Float64Array;
}

/** Trees laid end to end. Children count from their own tree's root. */
export interface Ensemble extends Tree {
  /** The prediction before any tree. */
  readonly offset: number;
  readonly edges: Float64Array;
  /** Where each tree starts, and then where the last one ends. */
  readonly starts: Int32Array;
}

export function treeAt({ tests, children, values, starts }: Ensemble, index: number): Tree {
  const [from, to] = [starts[index], starts[index + 1]];
  return {
    tests: tests.subarray(from, to),
    children: children.subarray(from, to),
    values: values.subarray(from, to),
  };
}

/** A saved model, checked so that every walk stays inside its tree and ends. */
export function ensembleOf({ domain, scaling, tensors }: FittedModel): Ensemble {
  const offset = (scaling as { offset?: number } | null | undefined)?.offset ?? NaN;
  const [edges, values, starts, tests, children] = ['edges', 'values', 'starts', 'tests', 'children'].map(
    (name) => tensors[name]?.data,
  );
  if (
    !(edges instanceof Float64Array && values instanceof Float64Array) ||
    !(starts instanceof Int32Array && tests instanceof Int32Array && children instanceof Int32Array)
  ) {
    throw new InputError(
      'it needs the float64 tensors edges and values, and the int32 starts, tests and children.',
    );
  }
  if (!Number.isFinite(offset) || !values.every(Number.isFinite)) {
    throw new InputError('its offset and leaf values are not all finite.');
  }
  const ascends = (edge: number, at: number): boolean =>
    at % SLOTS === SLOTS - 1 ? edge === Infinity : edge <= edges[at + 1];
  if (edges.length !== SLOTS * domain.length || !edges.every(ascends)) {
    throw new InputError(`each input must have ${SLOTS} ascending edges, the last of them infinite.`);
  }
  const nodes = values.length;
  const isCovered = starts[0] === 0 && starts.every((start, i) => i === 0 || start > starts[i - 1]);
  if (
    !isCovered ||
    !nodes ||
    starts.at(-1) !== nodes ||
    tests.length !== nodes ||
    children.length !== nodes
  ) {
    throw new InputError('its starts must divide its nodes into trees.');
  }
  const ensemble = { offset, edges, starts, tests, children, values };
  for (let index = 0; index < starts.length - 1; index++) {
    if (!isTree(treeAt(ensemble, index), edges.length)) throw new InputError(`tree ${index} is not a tree.`);
  }
  return ensemble;
}

/** Every node but the root must have one parent, which comes before it. */
function isTree({ tests, children }: Tree, testCount: number): boolean {
  const size = children.length;
  const hasParent = new Uint8Array(size);
  let reached = 1;
  for (let node = 0; node < size; node++) {
    const left = children[node];
    if (tests[node] < 0 || tests[node] >= testCount) return false;
    if (left === 0) continue;
    if (left <= node || left % 2 === 0 || left + 1 >= size || hasParent[left]) return false;
    hasParent[left] = 1;
    reached += 2;
  }
  return reached === size;
}
