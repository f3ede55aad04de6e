// The few messages of onnx.proto that a feed-forward model needs. Numbers are the schema's field numbers.
import protobuf from 'protobufjs/minimal.js';

type Field = readonly [number: number, value: number | string | Uint8Array];

function message(...fields: readonly Field[]): Uint8Array {
  const writer = protobuf.Writer.create();
  for (const [number, value] of fields) {
    if (typeof value === 'number') writer.uint32(number << 3).int64(value);
    else if (typeof value === 'string') writer.uint32((number << 3) | 2).string(value);
    else writer.uint32((number << 3) | 2).bytes(value);
  }
  return writer.finish();
}

const repeated = (number: number, values: readonly Field[1][]): Field[] =>
  values.map((value) => [number, value]);

export const DATA_TYPES = { float32: 1, int64: 7, bool: 9, float64: 11 } as const;
export type DataType = keyof typeof DATA_TYPES;

const INT_ATTRIBUTE = 2;
/** Of 2022, which every current runtime reads. */
const [IR_VERSION, OPSET] = [8, 17];

export function tensor(
  name: string,
  type: DataType,
  shape: readonly number[],
  values: ArrayLike<number>,
): Uint8Array {
  const data =
    type === 'int64'
      ? BigInt64Array.from(Array.from(values, BigInt))
      : new { float32: Float32Array, float64: Float64Array, bool: Uint8Array }[type](values);
  return message(...repeated(1, shape), [2, DATA_TYPES[type]], [8, name], [9, new Uint8Array(data.buffer)]);
}

export function node(
  op: string,
  inputs: readonly string[],
  output: string,
  attributes: Readonly<Record<string, number>>,
): Uint8Array {
  const settings = Object.entries(attributes).map(([name, value]) =>
    message([1, name], [3, value], [20, INT_ATTRIBUTE]),
  );
  return message(...repeated(1, inputs), [2, output], [4, op], ...repeated(5, settings));
}

/** A graph's input or output: any number of rows of this width. */
export function table(name: string, type: DataType, width: number): Uint8Array {
  const shape = message([1, message([2, 'rows'])], [1, message([1, width])]);
  return message([1, name], [2, message([1, message([1, DATA_TYPES[type]], [2, shape])])]);
}

export interface Graph {
  readonly nodes: readonly Uint8Array[];
  readonly tensors: readonly Uint8Array[];
  readonly input: Uint8Array;
  readonly output: Uint8Array;
}

export function model(
  { nodes, tensors, input, output }: Graph,
  metadata: Readonly<Record<string, string>>,
): Uint8Array<ArrayBuffer> {
  const graph = message(
    ...repeated(1, nodes),
    [2, 'kolmo'],
    ...repeated(5, tensors),
    [11, input],
    [12, output],
  );
  const properties = Object.entries(metadata).map(([key, value]) => message([1, key], [2, value]));
  // A copy, since in Node the writer's bytes may be part of a shared buffer.
  return new Uint8Array(
    message(
      [1, IR_VERSION],
      [2, 'kolmo'],
      [7, graph],
      [8, message([1, ''], [2, OPSET])],
      ...repeated(14, properties),
    ),
  );
}
