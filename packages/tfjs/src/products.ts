// Transposes are written out, since the wasm back end is fast only without its own flags for them.
import type { Expr } from '@kolmo/kernel';
import { Host, Summed, type Forms, type Tensor, type Value } from './values.js';

/** `matVec` and `vecMat`. */
export function matrixProduct(forms: Forms, node: Expr, matrix: Value, vector: Value): Tensor {
  const { tf } = forms;
  const [inputs, outputs, isTransposed] = [node.args[1].length, node.length, node.op === 'vecMat'];
  const x = forms.wide(vector, inputs);
  let entries = forms.wide(matrix, inputs * outputs);
  if (node.value === 1) {
    const isLower = Host.of('bool', [1, inputs * outputs], (_, at) => +(at % inputs <= at / inputs));
    entries = tf.where(forms.tensor(isLower), entries, 0);
  }
  const shape = isTransposed ? [inputs, outputs] : [outputs, inputs];
  if (entries.shape[0] === 1) {
    const shared = tf.reshape(entries, shape);
    return tf.matMul(x, isTransposed ? shared : tf.transpose(shared));
  }
  const terms = tf.mul(tf.reshape(entries, [-1, ...shape]), tf.expandDims(x, isTransposed ? 2 : 1));
  return tf.sum(terms, isTransposed ? 1 : 2);
}

export function outerProduct(forms: Forms, node: Expr, left: Value, right: Value): Value {
  const { tf } = forms;
  const [a, b] = [left, right].map((side, k) => forms.wide(side, node.args[k].length || 1));
  const rows = (): Tensor =>
    tf.reshape(tf.mul(tf.expandDims(a, 2), tf.expandDims(b, 1)), [-1, node.length || 1]);
  if (a.shape[0] === 1 && b.shape[0] === 1) return rows();
  const [tall, other] = [a, b].map((side) => tf.broadcastTo(side, [forms.rows, side.shape[1]!]));
  return new Summed(tf.reshape(tf.matMul(tf.transpose(tall), other), [1, -1]), rows);
}
