// The smallest ONNX model with a transformer's inputs and outputs. The field numbers are those of onnx.proto.
const varint = (value) => (value < 128 ? [value] : [(value & 127) | 128, ...varint(value >> 7)]);

function field(number, value) {
  if (typeof value === 'number') return [...varint(number << 3), ...varint(value)];
  const bytes = Buffer.from(value);
  return [...varint((number << 3) | 2), ...varint(bytes.length), ...bytes];
}

const message = (...fields) => fields.flatMap(([number, value]) => field(number, value));
const [FLOAT, INT64, INTS] = [1, 7, 7];
const port = (name, type) => message([1, name], [2, message([1, message([1, type])])]);

/** `last_hidden_state` is each token's row of the table, and `logits` their mean. */
export function lookupModel(table, width) {
  const overTokens = message([1, 'axes'], [8, 1], [20, INTS]);
  const graph = message(
    [1, message([1, 'table'], [1, 'input_ids'], [2, 'last_hidden_state'], [4, 'Gather'])],
    [1, message([1, 'last_hidden_state'], [2, 'logits'], [4, 'ReduceMean'], [5, overTokens])],
    [2, 'lookup'],
    [5, message([1, table.length / width], [1, width], [2, FLOAT], [8, 'table'], [9, table.buffer])],
    [11, port('input_ids', INT64)],
    [12, port('last_hidden_state', FLOAT)],
    [12, port('logits', FLOAT)],
  );
  return Buffer.from(message([1, 8], [7, graph], [8, message([2, 13])]));
}
