import { writeFileAtomic } from '@kolmo/io/files';
import { encodeModel, modelChecksum } from '@kolmo/io/model-file';
import { InputError } from '@kolmo/kernel/errors';
import { heldOutDesign, type HeldOutOptions } from './designs.js';
import type { Columns } from './domain.js';
import { graphOf, type SurrogateGraph, type SurrogateKind } from './graph.js';
import { collect, isSource, type LabelledTable, type LabelSource } from './labels.js';
import type { FittedModel } from './model.js';
import { Predictor } from './predictor.js';
import type { RunOptions } from './pricer.js';
import { summarise } from './validation.js';

/** What `fit` returns: a predictor that can also be validated, saved and compiled. */
export class Surrogate<Name extends string = string> extends Predictor<Name> {
  readonly #kind: SurrogateKind;
  readonly #model: FittedModel;

  constructor(kind: SurrogateKind, model: FittedModel) {
    super(kind, model);
    this.#kind = kind;
    this.#model = model;
  }

  /** For code that builds one model from others. */
  static partsOf(surrogate: Surrogate): { kind: SurrogateKind; model: FittedModel } {
    return { kind: surrogate.#kind, model: surrogate.#model };
  }

  /** Measures the error on a table, or on fresh points that a pricer labels. Returns a copy that records it. */
  async validate(
    heldOut: LabelledTable<Name> | LabelSource<Name>,
    options: HeldOutOptions & RunOptions = {},
  ): Promise<Surrogate<Name>> {
    const axes = this.#model.domain;
    const design = (): Columns =>
      heldOutDesign(this.domain, { seed: options.seed ?? this.seed, count: options.count });
    const sample = await collect(axes, heldOut, design, 'validation', options);
    const { values, failures } = this.predictBatch(sample.inputs as Columns<Name>);
    if (failures.length > 0) throw new InputError(failures[0].reason, { field: 'heldOut' });
    // Among a table's rows, one in a corner is a row like any other.
    const countsCorners = this.diagnostics.histograms !== undefined && !isSource(heldOut);
    const validation = summarise(axes, sample, values, { countsCorners });
    return new Surrogate(this.#kind, { ...this.#model, validation });
  }

  /**
   * The surrogate as a formula, to run inside a compiled kernel. Its numbers are run-time parameters whose
   * names start with `name`. The default is particular to this fit; give a name to let a kernel take later fits
   * of the same shape without compiling again.
   */
  toGraph(name: string = `${this.kind}_${modelChecksum(this.#model)}`): SurrogateGraph<Name> {
    return graphOf(this.#kind, this.#model, name);
  }

  /** The model file's bytes, which can also be posted to a worker. */
  toBytes(): Uint8Array<ArrayBuffer> {
    return encodeModel(this.#model);
  }

  /** Writes the model file atomically. Needs Node. */
  async save(path: string): Promise<void> {
    await writeFileAtomic(path, this.toBytes());
  }
}
