import { byName, type Columns, type Domain, type Named, type Point, type Points } from '../domain.js';
import type { Diagnostics } from '../model.js';
import { frozen, type Batch, type Predictor } from '../predictor.js';
import type { Contents, Mixing, MultiModel, MultiValidation } from './model.js';

/** A fitted function with several outputs that only answers. It refuses points outside its domain. */
export class MultiPredictor<Name extends string = string, Output extends string = string> {
  readonly inputs: readonly Name[];
  readonly outputs: readonly Output[];
  readonly domain: Domain<Name>;
  readonly seed: number;
  readonly diagnostics: Diagnostics;
  readonly validation: MultiValidation<Output> | undefined;
  readonly details: unknown;
  /** A model for each output, or for each principal component if the outputs were compressed. */
  readonly parts: readonly Predictor<Name>[];
  readonly #mixing: Mixing | undefined;

  constructor(model: MultiModel, { outputs, mixing }: Contents, parts: readonly Predictor<Name>[]) {
    this.#mixing = mixing;
    this.parts = Object.freeze([...parts]);
    this.inputs = parts[0].inputs;
    this.outputs = frozen(outputs) as Output[];
    this.domain = parts[0].domain;
    this.seed = model.seed;
    this.diagnostics = frozen(model.diagnostics);
    this.validation = frozen(model.validation) as MultiValidation<Output> | undefined;
    this.details = frozen(model.details);
    Object.freeze(this);
  }

  contains(point: Point<Name>): boolean {
    return this.parts.every((part) => part.contains(point));
  }

  predict(point: Point<Name>): Named<Output> {
    const values = this.values(point);
    return byName(this.outputs, (j) => values[j]);
  }

  /** `predict` in the order of `outputs`. */
  values(point: Point<Name>): Float64Array {
    return this.#mixed(
      this.parts.map((part) => [part.predict(point)]),
      this.#mixing?.offsets,
    );
  }

  /** A row that fails is NaN in every output. */
  predictBatch(points: Points<Name>): Batch<Columns<Output>> {
    const batches = this.parts.map((part) => part.predictBatch(points));
    const byRow = new Map(
      batches.flatMap(({ failures }) => failures.map((failure) => [failure.row, failure])),
    );
    const rows = batches[0].values.length;
    const all = this.#mixed(
      batches.map(({ values }) => values),
      this.#mixing?.offsets,
    );
    const values = byName(this.outputs, (j) => {
      const column = all.slice(j * rows, (j + 1) * rows);
      for (const row of byRow.keys()) column[row] = NaN;
      return column;
    });
    return { values, failures: [...byRow.values()].sort((a, b) => a.row - b.row) };
  }

  /** By output, then by input. */
  gradient(point: Point<Name>): Record<Output, Named<Name>> {
    const slopes = this.jacobian(point);
    return byName(this.outputs, (j) => byName(this.inputs, (i) => slopes[j * this.inputs.length + i]));
  }

  /** `gradient` as a matrix with a row for each output, row after row. */
  jacobian(point: Point<Name>): Float64Array {
    return this.#mixed(
      this.parts.map((part) => {
        const slopes = part.gradient(point);
        return this.inputs.map((name) => slopes[name]);
      }),
    );
  }

  /** Standard deviations, taking the parts as independent and leaving out what compression lost. */
  uncertainty(point: Point<Name>): Named<Output> {
    const deviations = this.parts.map((part) => part.uncertainty(point));
    const loadings = this.#mixing?.loadings;
    return byName(this.outputs, (j) =>
      loadings
        ? Math.hypot(...deviations.map((size, k) => size * loadings[j * deviations.length + k]))
        : deviations[j],
    );
  }

  /** From a list of numbers for each part, the list for each output, one after another. */
  #mixed(byPart: readonly ArrayLike<number>[], offsets?: Float64Array): Float64Array {
    const { length } = byPart[0];
    const all = new Float64Array(this.outputs.length * length);
    const loadings = this.#mixing?.loadings;
    for (let j = 0; j < this.outputs.length; j++) {
      if (!loadings) {
        all.set(byPart[j], j * length);
        continue;
      }
      if (offsets) all.fill(offsets[j], j * length, (j + 1) * length);
      for (let k = 0; k < byPart.length; k++) {
        const loading = loadings[j * byPart.length + k];
        const part = byPart[k];
        for (let at = 0; at < length; at++) all[j * length + at] += loading * part[at];
      }
    }
    return all;
  }
}
