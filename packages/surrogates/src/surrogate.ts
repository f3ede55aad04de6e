import { writeFileAtomic } from '#files';
import { encodeModel } from '@kolmo/io/model-file';
import { heldOutDesign, type HeldOutOptions } from './designs.js';
import type { Columns } from './domain.js';
import { collect, type LabelledTable, type LabelSource } from './labels.js';
import type { FittedModel, ModelKind } from './model.js';
import { Predictor } from './predictor.js';
import type { RunOptions } from './pricer.js';
import { summarise } from './validation.js';

export interface SurrogateKind extends ModelKind {}

/** What `fit` returns: a predictor that can also be validated, saved and compiled. */
export class Surrogate<Name extends string = string> extends Predictor<Name> {
  readonly #kind: SurrogateKind;
  readonly #model: FittedModel;

  constructor(kind: SurrogateKind, model: FittedModel) {
    super(kind, model);
    this.#kind = kind;
    this.#model = model;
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
    const validation = summarise(axes, sample, this.predictBatch(sample.inputs as Columns<Name>).values);
    return new Surrogate(this.#kind, { ...this.#model, validation });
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
