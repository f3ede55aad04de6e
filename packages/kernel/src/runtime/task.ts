// Runs a task that came from elsewhere. Compiled code trusts every length and position, so all are checked first.
import { refuse } from '../errors.js';
import type { Task, TaskResult } from '../executor/executor.js';
import type { Input, Signature } from '../lowering/signature.js';
import { checkInteger, MAX_ROWS, shapeOf, type Shape } from './call.js';
import type { Batch, Device } from './device.js';
import { precisionOf } from './run.js';

/** In and out, for one task: 256 MB. */
const MAX_VALUES = 2 ** 25;

function checkArray(name: string, values: unknown, least: number, most = least): void {
  if (!(values instanceof Float64Array)) refuse(name, 'must be a Float64Array');
  if (values.length < least || values.length > most)
    refuse(name, `needs ${least} values, got ${values.length}`);
}

function checkTable({ name, position }: Input, packed: Float64Array, packedSize: number): void {
  const [first, last] = [packed[position], packed[position] + packed[position + 1]];
  if (
    !(
      Number.isInteger(first) &&
      Number.isInteger(last) &&
      packedSize <= first &&
      first <= last &&
      last < packed.length
    )
  )
    refuse(name, 'is a table that lies outside the parameters');
}

function checkParameters({ inputs, packedSize }: Signature, packed: Float64Array): void {
  checkArray('parameters', packed, packedSize, Infinity);
  for (const input of inputs.values()) {
    if (input.kind === 'integer') checkInteger(input, packed[input.position]);
    if (input.kind === 'table') checkTable(input, packed, packedSize);
  }
}

function checkBatch({ signature, outputs, sumCount }: Shape, batch: Batch): void {
  const { firstRow, rows, blockRows, parameters, columns } = batch;
  checkInteger({ name: 'firstRow', max: MAX_ROWS }, firstRow);
  checkInteger({ name: 'rows', max: MAX_ROWS - firstRow }, rows);
  if (
    !(
      blockRows >= 64 &&
      blockRows <= 2 ** 22 &&
      Number.isInteger(Math.log2(blockRows)) &&
      Number.isInteger(blockRows)
    )
  )
    refuse('blockRows', `must be a power of two from 64 to ${2 ** 22}, got ${blockRows}`);
  checkParameters(signature, parameters);
  if (columns.length !== signature.columns.length)
    refuse('columns', `must be ${signature.columns.length} arrays, got ${columns.length}`);
  signature.columns.forEach(({ name, size }, k) => checkArray(name, columns[k], rows * size));
  const sizes = [...signature.columns.map(({ size }) => size), ...outputs];
  const values = sizes.reduce((total, size) => total + rows * size, Math.ceil(rows / blockRows) * sumCount);
  if (values > MAX_VALUES)
    refuse('rows', `take and give ${values} values, and a task may have ${MAX_VALUES}`);
}

/** Checks a task's kernel and batch, and then compiles and runs it on the calling thread. */
export function runTask(task: Omit<Task, 'device' | 'features'>, device: Device): TaskResult {
  const { kernel, batch } = task;
  const shape = shapeOf(kernel);
  checkBatch(shape, batch);
  const outputs = shape.outputs.map((size) => new Float64Array(batch.rows * size));
  return { outputs, sums: device.compile(kernel, precisionOf(task)).run(batch, outputs) };
}
