// Loading and prediction alone. Nothing imported from here may reach training code or the compiler.
import { chebyshevModel } from './chebyshev/evaluator.js';
import { gaussianProcessModel } from './gp/evaluator.js';
import { polynomialModel } from './linear/polynomial-model.js';
import { splineModel } from './linear/spline-model.js';
import { cellsModel } from './local/cells-model.js';
import { kernelModel } from './local/kernel-model.js';
import { neighboursModel } from './local/neighbours-model.js';
import { openModel, type LoadOptions } from './model.js';
import { Predictor } from './predictor.js';
import { boostingModel, forestModel } from './trees/evaluator.js';
import { transformedModel } from './transform/model.js';

export type { Search, Standing } from './auto/search.js';
export type { Columns, Domain, Named, Point, Points } from './domain.js';
export { drift, type Drift, type InputDrift } from './drift.js';
export type { Fallback, FallbackBatch } from './fallback.js';
export type { Diagnostics, Evaluator, FittedModel, LoadOptions, ModelKind } from './model.js';
export type { Batch, Failure, Predictor } from './predictor.js';
export type { Price, Pricer } from './pricer.js';
export type { Validation } from './validation.js';

const MODELS = [
  // The prediction half of each built-in kind.
  chebyshevModel,
  gaussianProcessModel,
  boostingModel,
  forestModel,
  polynomialModel,
  splineModel,
  kernelModel,
  neighboursModel,
  cellsModel,
];

/** Reads a saved surrogate from its bytes. */
export function loadPredictor(bytes: Uint8Array | ArrayBuffer, options: LoadOptions = {}): Predictor {
  const kinds = [...(options.kinds ?? []), ...MODELS];
  return openModel(
    bytes,
    { ...options, kinds: [...kinds, transformedModel(kinds)] },
    (kind, model) => new Predictor(kind, model),
  );
}
