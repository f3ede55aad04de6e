// What a node is worth on a whole batch. Every form is a table of rows by elements, in which a single row stands
// for all rows and a single element for all elements.
import type { ValueType } from '@kolmo/kernel/target';
import type * as core from '@tensorflow/tfjs-core';

export type Tf = typeof core;
export type Tensor = core.Tensor;

/** Numbers in JavaScript: integers and random bits, which TensorFlow.js cannot compute exactly, and constants. */
export class Host {
  tensor: Tensor | undefined;

  constructor(
    readonly type: ValueType,
    readonly shape: readonly [rows: number, width: number],
    readonly data: ArrayLike<number>,
  ) {}

  static of(
    type: ValueType,
    [rows, width]: readonly number[],
    entry: (row: number, k: number) => number,
  ): Host {
    const data = type === 'real' ? new Float32Array(rows * width) : new Int32Array(rows * width);
    for (let row = 0, at = 0; row < rows; row++) for (let k = 0; k < width; k++) data[at++] = entry(row, k);
    return new Host(type, [rows, width], data);
  }

  at(row: number, k: number): number {
    const width = this.shape[1];
    return this.data[(this.shape[0] > 1 ? row * width : 0) + (width > 1 ? k : 0)];
  }
}

/** A vector as the runs that were written to it, so that a loop's tape is never copied. */
export class Pieces {
  joined: Flat | undefined;

  constructor(readonly runs: readonly { readonly length: number; readonly value: Value }[]) {}
}

/** A weight's gradient. Its sum over the rows is one matrix product, and its rows are too large to form unless asked. */
export class Summed {
  joined: Flat | undefined;

  constructor(
    readonly total: Tensor,
    readonly rows: () => Flat,
  ) {}
}

export type Flat = Host | Tensor;
export type Value = Flat | Pieces | Summed;

export const scalar = (type: ValueType, value: number): Host => Host.of(type, [1, 1], () => value);

export const isSummed = (value: Value): boolean =>
  value instanceof Summed || (value instanceof Pieces && value.runs.some((run) => isSummed(run.value)));

/** Conversions between the forms, for a batch of `rows`. */
export class Forms {
  constructor(
    readonly tf: Tf,
    readonly rows: number,
  ) {}

  flat(value: Value): Flat {
    if (value instanceof Summed) return (value.joined ??= value.rows());
    if (!(value instanceof Pieces)) return value;
    return (value.joined ??= this.#join(value.runs.map((run) => ({ ...run, value: this.flat(run.value) }))));
  }

  tensor(value: Value): Tensor {
    const flat = this.flat(value);
    if (!(flat instanceof Host)) return flat;
    const { type, shape, data } = flat;
    return (flat.tensor ??=
      type === 'bool'
        ? this.tf.tensor(new Uint8Array(data), [...shape], 'bool')
        : this.tf.tensor(new Float32Array(data), [...shape]));
  }

  /** With every element written out. */
  wide(value: Value, length: number): Tensor {
    const tensor = this.tensor(value);
    return this.#spread(tensor, tensor.shape[0], length);
  }

  host(value: Value): Host {
    const flat = this.flat(value);
    if (flat instanceof Host) return flat;
    const host = new Host(
      flat.dtype === 'bool' ? 'bool' : 'real',
      [flat.shape[0], flat.shape[1]!],
      flat.dataSync(),
    );
    host.tensor = flat;
    return host;
  }

  /** The sum over the rows, as one row. */
  total(value: Value): Tensor {
    if (value instanceof Summed) return value.total;
    if (value instanceof Pieces)
      return this.tensor(this.#join(value.runs.map((run) => ({ ...run, value: this.total(run.value) }))));
    const tensor = this.tensor(value);
    return tensor.shape[0] === 1 ? this.tf.mul(tensor, this.rows) : this.tf.sum(tensor, 0, true);
  }

  #spread(tensor: Tensor, rows: number, length: number): Tensor {
    return tensor.size === rows * length ? tensor : this.tf.broadcastTo(tensor, [rows, length]);
  }

  #join(runs: readonly { length: number; value: Flat }[]): Flat {
    const rows = runs.reduce((most, { value }) => Math.max(most, value.shape[0]), 1);
    if (!runs.every(({ value }) => value instanceof Host))
      return this.tf.concat(
        runs.map(({ length, value }) => this.#spread(this.tensor(value), rows, length)),
        1,
      );
    const owners = runs.flatMap(({ length, value }) =>
      Array.from({ length }, (_, k) => ({ host: value as Host, k })),
    );
    return Host.of(owners[0].host.type, [rows, owners.length], (row, at) =>
      owners[at].host.at(row, owners[at].k),
    );
  }
}
