// Loading and prediction alone. Nothing imported from here may reach training code or the compiler.
import { decodeModel } from '@kolmo/io/model-file';
import { chebyshevModel } from './chebyshev/evaluator.js';
import { gaussianProcessModel } from './gp/evaluator.js';
import { polynomialModel } from './linear/polynomial-model.js';
import { splineModel } from './linear/spline-model.js';
import { cellsModel } from './local/cells-model.js';
import { kernelModel } from './local/kernel-model.js';
import { neighboursModel } from './local/neighbours-model.js';
import { networkModel } from './network/evaluator.js';
import { openModel, SEVERAL_OUTPUTS, type LoadOptions, type ModelKind } from './model.js';
import { kindOf, severalOutputsKind, unpacked, type MultiModel } from './outputs/model.js';
import { MultiPredictor } from './outputs/predictor.js';
import { Predictor } from './predictor.js';
import { tensorTrainModel } from './tensor-train/evaluator.js';
import { boostingModel, forestModel } from './trees/evaluator.js';
import { transformedModel } from './transform/model.js';

export type { Search, Standing } from './auto/search.js';
export type { Columns, Domain, Named, Point, Points } from './domain.js';
export { drift, type Drift, type InputDrift } from './drift.js';
export type { Fallback, FallbackBatch } from './fallback.js';
export type { Diagnostics, Evaluator, FittedModel, LoadOptions, ModelKind } from './model.js';
export type { MultiValidation } from './outputs/model.js';
export type { MultiPredictor } from './outputs/predictor.js';
export type { Batch, Failure, Predictor } from './predictor.js';
export type { Price, Pricer } from './pricer.js';
export type { Validation } from './validation.js';

const MODELS = [
  // The prediction half of each built-in kind.
  chebyshevModel,
  tensorTrainModel,
  gaussianProcessModel,
  boostingModel,
  forestModel,
  networkModel,
  polynomialModel,
  splineModel,
  kernelModel,
  neighboursModel,
  cellsModel,
];

function kindsWith({ kinds = [] }: LoadOptions): ModelKind[] {
  const plain = [...kinds, ...MODELS];
  return [...plain, transformedModel(plain)];
}

/** Whether a model file is one for `loadMultiPredictor` and `loadMultiSurrogate`. `name` is what errors call it. */
export const hasSeveralOutputs = (bytes: Uint8Array | ArrayBuffer, name?: string): boolean =>
  decodeModel(bytes, name).kind === SEVERAL_OUTPUTS;

/** Reads a saved surrogate from its bytes. */
export function loadPredictor(bytes: Uint8Array | ArrayBuffer, options: LoadOptions = {}): Predictor {
  return openModel(
    bytes,
    { ...options, kinds: kindsWith(options) },
    (kind, model) => new Predictor(kind, model),
  );
}

/** Reads a saved surrogate with several outputs from its bytes. */
export function loadMultiPredictor(
  bytes: Uint8Array | ArrayBuffer,
  options: LoadOptions = {},
): MultiPredictor {
  return openModel(bytes, { ...options, kinds: [severalOutputsKind] }, (_, model) => {
    const contents = unpacked(model as MultiModel);
    const parts = contents.parts.map((part) => new Predictor(kindOf(part, kindsWith(options)), part));
    return new MultiPredictor(model as MultiModel, contents, parts);
  });
}
