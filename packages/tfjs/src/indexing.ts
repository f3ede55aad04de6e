// Reading and writing the elements of a vector. Positions are integers, so they are always known in JavaScript.
import type { Expr } from '@kolmo/kernel';
import { elementwise } from './elementwise.js';
import { Host, Pieces, Summed, type Forms, type Tensor, type Value } from './values.js';

/** As in every kernel, a position outside a vector means its last element. */
export const inside = (positions: Host, count: number, length: number): Host =>
  Host.of('int', [positions.shape[0], count], (row, k) => Math.min(positions.at(row, k) >>> 0, length - 1));

/** The first position, if they are consecutive and the same on all rows. */
function startOf({ shape, data }: Host): number | undefined {
  if (shape[0] > 1) return undefined;
  for (let k = 1; k < data.length; k++) if (data[k] !== data[0] + k) return undefined;
  return data[0];
}

function sliced(forms: Forms, value: Value, start: number, length: number): Value {
  if (value instanceof Pieces) {
    const runs = runsIn(forms, value, start, length);
    return runs.length === 1 ? runs[0].value : new Pieces(runs);
  }
  if (value instanceof Summed) {
    const total = sliced(forms, value.total, start, length) as Tensor;
    return total === value.total
      ? value
      : new Summed(total, () => forms.flat(sliced(forms, forms.flat(value), start, length)));
  }
  const [rows, width] = value.shape;
  if (width === 1 || width === length) return value;
  if (value instanceof Host) return Host.of(value.type, [rows, length], (row, k) => value.at(row, start + k));
  return forms.tf.slice(value, [0, start], [rows, length]);
}

function runsIn(forms: Forms, value: Value, start: number, length: number): Pieces['runs'] {
  if (length === 0) return [];
  if (!(value instanceof Pieces)) return [{ length, value: sliced(forms, value, start, length) }];
  let end = 0;
  return value.runs.flatMap((run) => {
    const offset = end;
    end += run.length;
    const [from, to] = [Math.max(start, offset), Math.min(start + length, end)];
    if (to - from === run.length) return [run];
    return from < to ? runsIn(forms, run.value, from - offset, to - from) : [];
  });
}

export function gather(forms: Forms, node: Expr, vector: Value, given: Host): Value {
  const { tf } = forms;
  const [length, count] = [node.args[0].length, node.length || 1];
  const positions = inside(given, count, length);
  const start = startOf(positions);
  if (start !== undefined) return sliced(forms, vector, start, count);
  const source = forms.flat(vector);
  const rows = Math.max(source.shape[0], positions.shape[0]);
  if (source instanceof Host)
    return Host.of(node.type, [rows, count], (row, k) => source.at(row, positions.at(row, k)));
  const stride = source.shape[0] > 1 ? length : 0;
  const { data } = Host.of('int', [rows, count], (row, k) => row * stride + positions.at(row, k));
  const found = tf.gather(
    tf.reshape(forms.wide(source, length), [-1]),
    tf.tensor1d(data as Int32Array, 'int32'),
  );
  return tf.reshape(found, [rows, count]);
}

/** `scatter` and `scatterAdd`. */
export function scatter(forms: Forms, node: Expr, vector: Value, given: Host, values: Value): Value {
  const { tf } = forms;
  const { length, type } = node;
  const [count, adds] = [node.args[1].length || 1, node.op === 'scatterAdd'];
  const positions = inside(given, count, length);
  const start = startOf(positions);
  if (start !== undefined) {
    const value = adds
      ? elementwise(forms, { op: 'add', type }, [sliced(forms, vector, start, count), values])
      : values;
    const end = start + count;
    return new Pieces([
      ...runsIn(forms, vector, 0, start),
      { length: count, value },
      ...runsIn(forms, vector, end, length - end),
    ]);
  }

  const rows = (): Host => {
    const [old, written] = [forms.host(vector), forms.host(values)];
    const height = Math.max(...[old, written, positions].map(({ shape }) => shape[0]));
    const result = Host.of(type, [height, length], (row, k) => old.at(row, k));
    const data = result.data as Float32Array;
    for (let row = 0; row < height; row++) {
      for (let k = 0; k < count; k++) {
        const at = row * length + positions.at(row, k);
        data[at] = written.at(row, k) + (adds ? data[at] : 0);
      }
    }
    return result;
  };
  if (!adds || type !== 'real') return rows();
  // An embedding's gradient: each row adds to a few elements of a long vector.
  const terms = positions.shape[0] === 1 ? forms.total(values) : forms.tensor(values);
  const indices = tf.tensor2d(positions.data as Int32Array, [positions.data.length, 1], 'int32');
  const sums = tf.scatterND(indices, tf.reshape(tf.broadcastTo(terms, [...positions.shape]), [-1]), [length]);
  return new Summed(tf.add(forms.total(vector), tf.reshape(sums, [1, length])), rows);
}
