import { type ModelSource, modelBytes } from '@kolmo/io/open-model';
import { chebyshevKind } from './chebyshev/graph.js';
import { gaussianProcessKind } from './gp/graph.js';
import type { SurrogateKind } from './graph.js';
import { polynomialKind, splineKind } from './linear/graphs.js';
import { cellsKind, kernelKind, neighboursKind } from './local/graphs.js';
import { networkKind } from './network/graph.js';
import { openModel, type LoadOptions } from './model.js';
import { severalOutputsKind, type MultiModel } from './outputs/model.js';
import { MultiSurrogate } from './outputs/surrogate.js';
import { Surrogate } from './surrogate.js';
import { tensorTrainKind } from './tensor-train/graph.js';
import { boostingKind, forestKind } from './trees/graph.js';
import { transformedKind } from './transform/formulas.js';

const KINDS = [
  // Each built-in kind with its formula.
  chebyshevKind,
  tensorTrainKind,
  gaussianProcessKind,
  boostingKind,
  forestKind,
  networkKind,
  polynomialKind,
  splineKind,
  kernelKind,
  neighboursKind,
  cellsKind,
];

type File = ModelSource;

async function opened(
  file: File,
  { name, kinds = [] }: LoadOptions<SurrogateKind>,
): Promise<{ bytes: Uint8Array | ArrayBuffer; name: string | undefined; kinds: SurrogateKind[] }> {
  const plain = [...kinds, ...KINDS];
  return { ...(await modelBytes(file, name)), kinds: [...plain, transformedKind(plain)] };
}

/** Reads a saved surrogate from its bytes or, in Node, from a path. */
export async function loadSurrogate(
  file: File,
  options: LoadOptions<SurrogateKind> = {},
): Promise<Surrogate> {
  const { bytes, ...known } = await opened(file, options);
  return openModel(bytes, known, (kind, model) => new Surrogate(kind, model));
}

/** As `loadSurrogate`, for what `fitOutputs` made. */
export async function loadMultiSurrogate(
  file: File,
  options: LoadOptions<SurrogateKind> = {},
): Promise<MultiSurrogate> {
  const { bytes, name, kinds } = await opened(file, options);
  const build = (_: unknown, model: unknown): MultiSurrogate =>
    new MultiSurrogate(model as MultiModel, kinds);
  return openModel(bytes, { name, kinds: [severalOutputsKind] }, build);
}
