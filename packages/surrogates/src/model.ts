import { quote } from '@kolmo/kernel/messages';
import { blameFile, decodeModel, type ModelFile } from '@kolmo/io/model-file';
import { InputError } from '@kolmo/kernel/errors';
import type { Search } from './auto/search.js';
import { axesOf, domainOf, type Axis, type Named } from './domain.js';
import type { Validation } from './validation.js';

/** What the fit says about itself. Held-out error is in `Validation`. */
export interface Diagnostics {
  readonly converged: boolean;
  /** Labels used for fitting. */
  readonly samples: number;
  /** The learner's own estimate of its largest error, where it has one. */
  readonly errorEstimate?: number;
  /** The part of that estimate due to each input. */
  readonly errorByInput?: Readonly<Named>;
  /** What the learner picked from the data, such as a penalty or length scales. */
  readonly chosen?: Readonly<Record<string, unknown>>;
  /** Each input's share of the fall in squared error that the fit achieved. */
  readonly importance?: Readonly<Named>;
  /** The error of each training row under the trees that were grown without it. */
  readonly outOfBag?: { readonly rmse: number; readonly rows: number };
  /** How `auto` chose this fit. */
  readonly search?: Search;
  readonly warnings?: readonly string[];
  /** How each input was spread over the training rows, if they came from a table. `drift` reads them. */
  readonly histograms?: Readonly<Record<string, Histogram>>;
}

/** Bin k ends at `edges[k]`, included, and the last bin has no end. */
export interface Histogram {
  readonly edges: readonly number[];
  readonly counts: readonly number[];
}

/** A fitted surrogate as plain data. Fresh and loaded surrogates both run from this, so they agree to the bit. */
export interface FittedModel extends ModelFile {
  readonly domain: readonly Axis[];
  readonly seed: number;
  readonly diagnostics: Diagnostics;
  readonly validation?: Validation;
}

/** A learner's arithmetic. `x` is inside the domain and in its order. */
export interface Evaluator {
  value(x: Float64Array): number;
  /** Why the model cannot answer at a point of its domain, if it cannot. */
  whyOutside?(x: Float64Array): string | undefined;
  /** `value` for many rows, to the bit, where that is faster. `columns` are in the domain's order. */
  values?(columns: readonly Float64Array[], out: Float64Array): void;
  gradient?(x: Float64Array, out: Float64Array): void;
  /** Row-major. */
  hessian?(x: Float64Array, out: Float64Array): void;
  /** Of the function's value given the labels, without the noise of a new label. */
  standardDeviation?(x: Float64Array): number;
  gradientStandardDeviation?(x: Float64Array, out: Float64Array): void;
  hessianStandardDeviation?(x: Float64Array, out: Float64Array): void;
}

/** `values` for an evaluator that has no faster way. */
export function valuesByRow(evaluator: Evaluator, columns: readonly Float64Array[], out: Float64Array): void {
  const x = new Float64Array(columns.length);
  for (let row = 0; row < out.length; row++) {
    for (let i = 0; i < x.length; i++) x[i] = columns[i][row];
    out[row] = evaluator.value(x);
  }
}

/** The prediction half of a learner, kept apart from its training code. */
export interface ModelKind {
  readonly name: string;
  /** Throws `InputError` if the tensors or scaling do not fit the domain. */
  evaluator(model: FittedModel): Evaluator;
}

export interface LoadOptions<Kind extends ModelKind = ModelKind> {
  /** What errors call the file. */
  readonly name?: string;
  /** The kinds of your own learners. */
  readonly kinds?: readonly Kind[];
}

export const SEVERAL_OUTPUTS = 'several-outputs';

/** Decodes a file and hands it, with its kind, to `build`. */
export function openModel<Kind extends ModelKind, Result>(
  bytes: Uint8Array | ArrayBuffer,
  { name = 'The model file', kinds = [] }: LoadOptions<Kind>,
  build: (kind: Kind, model: FittedModel) => Result,
): Result {
  const model = decodeModel(bytes, name) as FittedModel;
  const kind = kinds.find((candidate) => candidate.name === model.kind);
  if (!kind && (model.kind === SEVERAL_OUTPUTS || kinds[0]?.name === SEVERAL_OUTPUTS)) {
    const [count, prefix] =
      model.kind === SEVERAL_OUTPUTS ? ['several outputs', 'Multi'] : ['one output', ''];
    throw new InputError(
      `${name} has ${count}. Open it with load${prefix}Surrogate or load${prefix}Predictor.`,
    );
  }
  if (!kind) {
    throw new InputError(
      `${name} holds a model of kind ${quote(model.kind)}, and the known kinds are ` +
        `${kinds.map((known) => known.name).join(', ')}. Update Kolmo, or pass your own learner's kind in "kinds".`,
    );
  }
  try {
    const { domain, diagnostics } = model;
    checkAxes(domain);
    if (typeof diagnostics?.converged !== 'boolean') throw new InputError('it has no diagnostics.');
    return build(kind, model);
  } catch (error) {
    return blameFile(name, error);
  }
}

export function checkAxes(domain: readonly Axis[]): void {
  const isListed = Array.isArray(domain) && domain.every((axis) => typeof axis?.name === 'string');
  if (!isListed || axesOf(domainOf(domain)).length !== domain.length) {
    throw new InputError('its domain must list each input once.');
  }
}
