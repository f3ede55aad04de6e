import { readFileLimited } from '#files';
import { MODEL_LIMITS } from '@kolmo/io/model-file';
import { chebyshevKind } from './chebyshev/graph.js';
import { gaussianProcessKind } from './gp/graph.js';
import type { SurrogateKind } from './graph.js';
import { polynomialKind, splineKind } from './linear/graphs.js';
import { cellsKind, kernelKind, neighboursKind } from './local/graphs.js';
import { openModel, type LoadOptions } from './model.js';
import { Surrogate } from './surrogate.js';
import { boostingKind, forestKind } from './trees/graph.js';
import { transformedKind } from './transform/formulas.js';

export const KINDS = [
  // Each built-in kind with its formula.
  chebyshevKind,
  gaussianProcessKind,
  boostingKind,
  forestKind,
  polynomialKind,
  splineKind,
  kernelKind,
  neighboursKind,
  cellsKind,
];

/** Reads a saved surrogate from its bytes or, in Node, from a path. */
export async function loadSurrogate(
  file: string | Uint8Array | ArrayBuffer,
  options: LoadOptions<SurrogateKind> = {},
): Promise<Surrogate> {
  const isPath = typeof file === 'string';
  const kinds = [...(options.kinds ?? []), ...KINDS];
  return openModel(
    isPath ? await readFileLimited(file, MODEL_LIMITS.bytes) : file,
    { name: options.name ?? (isPath ? file : undefined), kinds: [...kinds, transformedKind(kinds)] },
    (kind, model) => new Surrogate(kind, model),
  );
}
