// Checks a call against its kernel, and cuts it into batches.
import { refuse } from '../errors.js';
import { Scopes } from '../graph/scopes.js';
import { kernelGraph, type Kernel } from '../kernel.js';
import { signatureOf, type Input, type Signature } from '../lowering/signature.js';
import { splitByRow, varyingNodes } from '../lowering/varying.js';
import { quote } from '../messages.js';
import { perKernel, type Batch } from './device.js';
import { workModel, type Parameters } from './work.js';

export interface Call {
  readonly rows: number;
  /** What `row()` gives on the first row. Default 0. */
  readonly firstRow?: number;
  /** Keeps sums apart for each run of this many rows, one run after another. A power of two from 64. */
  readonly groupRows?: number | undefined;
  readonly parameters?: Parameters;
  /** Row by row. A single number serves all rows. */
  readonly columns?: Parameters;
  /** Lends the arrays for the outputs and for a copy of the parameters: fresh ones of megabytes are slow to fill. */
  readonly allocate?: (length: number) => Float64Array;
}

export const MAX_ROWS = 2 ** 31 - 1;
const BLOCK_WORK = 2 ** 22;
const BLOCK_VALUES = 2 ** 15;
const MIN_BLOCK_ROWS = 64;
/** Each block repeats the shared work, without SIMD, so its rows should take this many times as much. */
const WORK_THAT_REPAYS_SETUP = 64;
/** And it clears and merges sums of its own, which should be as small a part of its work. */
const WORK_THAT_REPAYS_A_SUM = 2048;
const LARGEST_BLOCK_VALUES = 2 ** 22;

export interface Shape {
  readonly signature: Signature;
  /** Values in a row of each output, and in each sum. */
  readonly outputs: readonly number[];
  readonly sums: readonly number[];
  readonly sumCount: number;
  readonly rowWork: (parameters: Parameters) => number;
  /** The operations on parameters alone, which a block of rows does once. */
  readonly setupWork: (parameters: Parameters) => number;
}

export const shapeOf = /* @__PURE__ */ perKernel<void, Shape>((kernel) => {
  const { outputs, sums } = kernelGraph(kernel);
  const scopes = new Scopes();
  const roots = [...outputs, ...sums];
  const valueCount = roots.reduce((total, { length }) => total + (length || 1), 1);
  const { once, perRow } = splitByRow(roots, varyingNodes(roots), scopes);
  return {
    signature: signatureOf(roots),
    outputs: outputs.map(({ length }) => length || 1),
    sums: sums.map(({ length }) => length || 1),
    sumCount: sums.reduce((total, { length }) => total + (length || 1), 0),
    rowWork: workModel(perRow, scopes, valueCount),
    setupWork: workModel(once, scopes),
  };
});

/** The kernel with some columns, named in a JSON list, turned into parameters. */
const withSharedColumns = /* @__PURE__ */ perKernel((kernel, list: string): Kernel => {
  const names = new Set(JSON.parse(list) as string[]);
  const nodes = kernel.nodes.map((node) =>
    node.op === 'column' && names.has(node.name!) ? { ...node, op: 'parameter' as const } : node,
  );
  return { ...kernel, nodes };
});

export function checkNumber(name: string, value: unknown, position?: number): void {
  if (typeof value === 'number') return;
  const place = position === undefined ? '' : ` at position ${position}`;
  refuse(name, `needs a number${place}, got ${quote(value)}`);
}

function valuesOf({ name, kind, size }: Input, given: Parameters, rows = 1): ArrayLike<number> {
  const value = Object.hasOwn(given, name) ? given[name] : undefined;
  const values = typeof value === 'number' ? [value] : value;
  if (typeof values !== 'object' || typeof values?.length !== 'number') {
    refuse(name, `needs a number or an array of numbers, got ${quote(value)}`);
  }
  if (kind !== 'table' && values.length !== size * rows)
    refuse(name, `needs ${size * rows} values, got ${values.length}`);
  // Copying would turn a null or an empty text into 0 without a word.
  if (!(values instanceof Float64Array))
    for (let k = 0; k < values.length; k++) checkNumber(name, values[k], k);
  return values;
}

export function checkInteger({ name, max }: Pick<Input, 'name' | 'max'>, value: number): void {
  const [low, high] = max === undefined ? [-(2 ** 31), 2 ** 31 - 1] : [0, max];
  if (!Number.isInteger(value) || value < low || value > high) {
    refuse(name, `must be a whole number in [${low}, ${high}], got ${value}`);
  }
}

/** An array with arbitrary contents: `spare` if it has that length. */
export function arrayFor(
  { allocate }: Pick<Call, 'allocate'>,
  length: number,
  spare?: Float64Array,
): Float64Array {
  if (spare?.length === length) return spare;
  const array = allocate ? allocate(length) : new Float64Array(length);
  if (array instanceof Float64Array && array.length === length) return array;
  return refuse('allocate', `must return a Float64Array of ${length} values`);
}

function pack(
  { inputs, packedSize }: Signature,
  given: Parameters,
  call: Call,
  spare?: Float64Array,
): Float64Array {
  const entries: [Input, ArrayLike<number>][] = [];
  let size = packedSize;
  for (const input of inputs.values()) {
    if (input.kind === 'column') continue;
    const values = valuesOf(input, given);
    if (input.kind === 'table') size += Math.max(values.length, 1);
    entries.push([input, values]);
  }
  const packed = arrayFor(call, size, spare);
  let end = packedSize;
  for (const [input, values] of entries) {
    if (input.kind === 'integer') checkInteger(input, values[0]);
    if (input.kind === 'table') {
      const table = values.length > 0 ? values : [NaN];
      packed.set([end, table.length - 1], input.position);
      packed.set(table, end);
      end += table.length;
    } else packed.set(values, input.position);
  }
  return packed;
}

/** A checked call. */
export interface Plan extends Batch, Pick<Call, 'allocate'> {
  readonly kernel: Kernel;
  readonly shape: Shape;
  readonly rowWork: number;
  /** Numbers that go in and come out for each row. */
  readonly rowValues: number;
  readonly groupRows: number;
}

/** It may overwrite the arrays of a `finished` plan. */
export function planCall(given: Kernel, call: Call, finished?: Plan): Plan {
  const { rows, firstRow = 0, groupRows = 2 ** 31, columns = {} } = call;
  let { parameters = {} } = call;
  if (!(groupRows >= MIN_BLOCK_ROWS && Number.isInteger(Math.log2(groupRows)))) {
    refuse('groupRows', `must be a power of two from ${MIN_BLOCK_ROWS}, got ${groupRows}`);
  }
  checkInteger({ name: 'firstRow', max: MAX_ROWS }, firstRow);
  checkInteger({ name: 'rows', max: MAX_ROWS - firstRow }, rows);
  const shared = shapeOf(given).signature.columns.filter(({ name }) => typeof columns[name] === 'number');
  let kernel = given;
  if (shared.length > 0) {
    kernel = withSharedColumns(given, JSON.stringify(shared.map(({ name }) => name)));
    // Spreading would take as long as a short call.
    const merged = Object.create(null) as Record<string, Parameters[string]>;
    for (const name of Object.keys(parameters)) merged[name] = parameters[name];
    for (const { name } of shared) merged[name] = columns[name];
    parameters = merged;
  }
  const shape = shapeOf(kernel);
  const { signature } = shape;
  const packed = pack(signature, parameters, call, finished?.parameters);
  const [rowWork, setupWork] = [shape.rowWork(parameters), shape.setupWork(parameters)];
  const rowValues = [...signature.columns.map(({ size }) => size), ...shape.outputs].reduce(
    (a, b) => a + b,
    0,
  );
  const repaying = Math.max(
    (WORK_THAT_REPAYS_SETUP * setupWork) / rowWork,
    // A training batch is still worth two threads.
    shape.sumCount > WORK_THAT_REPAYS_A_SUM
      ? Math.min((WORK_THAT_REPAYS_A_SUM * shape.sumCount) / rowWork, rows / 2)
      : 0,
  );
  const fitting = Math.max(
    Math.min(BLOCK_WORK / rowWork, BLOCK_VALUES / Math.max(rowValues, 1)),
    Math.min(repaying, LARGEST_BLOCK_VALUES / Math.max(rowValues, 1)),
  );
  return {
    kernel,
    shape,
    rowWork,
    rowValues,
    groupRows,
    allocate: call.allocate,
    firstRow,
    rows,
    blockRows: Math.max(MIN_BLOCK_ROWS, 2 ** Math.floor(Math.log2(Math.min(fitting, groupRows)))),
    parameters: packed,
    columns: signature.columns.map((input) => {
      const values = valuesOf(input, columns, rows);
      return values instanceof Float64Array ? values : new Float64Array(values);
    }),
  };
}

/** Rows `start` to `end` of arrays that hold `sizes` values a row, as views. */
export const rowsOf = (
  arrays: readonly Float64Array[],
  sizes: readonly number[],
  start: number,
  end: number,
): Float64Array[] => arrays.map((values, k) => values.subarray(start * sizes[k], end * sizes[k]));

export function batchOf(plan: Plan, start: number, end: number): Batch {
  const { firstRow, blockRows, parameters, columns, shape } = plan;
  const sizes = shape.signature.columns.map(({ size }) => size);
  return {
    firstRow: firstRow + start,
    rows: end - start,
    blockRows,
    parameters,
    columns: rowsOf(columns, sizes, start, end),
  };
}
