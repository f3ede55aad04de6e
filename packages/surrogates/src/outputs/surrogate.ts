import { writeFileAtomic } from '@kolmo/io/files';
import { encodeModel, modelChecksum } from '@kolmo/io/model-file';
import { add, mul, parameter, type Expr, type Value } from '@kolmo/kernel';
import { byName } from '../domain.js';
import type { SurrogateGraph, SurrogateKind } from '../graph.js';
import { Surrogate } from '../surrogate.js';
import { kindOf, unpacked, type Mixing, type MultiModel } from './model.js';
import { MultiPredictor } from './predictor.js';

export interface MultiGraph<Name extends string, Output extends string> extends Omit<
  SurrogateGraph<Name>,
  'predict'
> {
  predict(point: Readonly<Record<Name, Value>>): Record<Output, Expr>;
}

/** What `fitOutputs` returns: a predictor that can also be saved and compiled. */
export class MultiSurrogate<
  Name extends string = string,
  Output extends string = string,
> extends MultiPredictor<Name, Output> {
  declare readonly parts: readonly Surrogate<Name>[];
  readonly #model: MultiModel;
  readonly #mixing: Mixing | undefined;

  constructor(model: MultiModel, kinds: readonly SurrogateKind[]) {
    const contents = unpacked(model);
    super(
      model,
      contents,
      contents.parts.map((part) => new Surrogate<Name>(kindOf(part, kinds), part)),
    );
    this.#model = model;
    this.#mixing = contents.mixing;
  }

  /** As for one output, with a formula for each. */
  toGraph(name: string = `outputs_${modelChecksum(this.#model)}`): MultiGraph<Name, Output> {
    const graphs = this.parts.map((part, k) => part.toGraph(`${name}_${k}`));
    const parameters: Record<string, number | Float64Array> = Object.assign(
      {},
      ...graphs.map((own) => own.parameters),
    );
    const weights = (key: keyof Mixing): Expr[] | undefined =>
      this.#mixing &&
      Array.from(this.#mixing[key], (value, at) => {
        parameters[`${name}_${key}${at}`] = value;
        return parameter(`${name}_${key}${at}`);
      });
    const [offsets, loadings] = [weights('offsets'), weights('loadings')];
    return {
      parameters,
      contains: (point) => graphs[0].contains(point),
      predict: (point) => {
        const parts = graphs.map((graph) => graph.predict(point));
        return byName(this.outputs, (j) =>
          offsets && loadings
            ? parts.reduce((sum, part, k) => add(sum, mul(loadings[j * parts.length + k], part)), offsets[j])
            : parts[j],
        );
      },
    };
  }

  toBytes(): Uint8Array<ArrayBuffer> {
    return encodeModel(this.#model);
  }

  /** Writes the model file atomically. Needs Node. */
  async save(path: string): Promise<void> {
    await writeFileAtomic(path, this.toBytes());
  }
}
