// Runs a compiled module: copies a block's inputs into its memory and the results out.
import { blockByBlock, type Executable } from '../runtime/device.js';

/** Byte addresses, and the sizes that the host needs to place a block's data. */
export interface WasmLayout {
  readonly sumLanes: number;
  readonly group: number;
  readonly columns: readonly number[];
  readonly outputs: readonly number[];
  readonly sums: number;
  readonly sumStart: number;
  readonly parameterStart: number;
  readonly constants: Int32Array;
}

const PAGE_BYTES = 65536;

// Calls never overlap, so a thread's kernels share one memory. Engines allow only so many of them.
let memory: WebAssembly.Memory | undefined;
let heap = new Float64Array(0);
let lastLayout: WasmLayout | undefined;

function reserve(values: number): void {
  if (values <= heap.length) return;
  memory!.grow(Math.ceil((8 * values - memory!.buffer.byteLength) / PAGE_BYTES));
  heap = new Float64Array(memory!.buffer);
}

function copy(source: Float64Array, from: number, target: Float64Array, to: number, count: number): void {
  // Making a view costs more than moving a few numbers.
  if (count > 32) target.set(source.subarray(from, from + count), to);
  else for (let k = 0; k < count; k++) target[to + k] = source[from + k];
}

export function hostWasm(module: WebAssembly.Module, layout: WasmLayout): Executable {
  memory ??= new WebAssembly.Memory({ initial: 1 });
  if (heap.length === 0) heap = new Float64Array(memory.buffer);
  const { exports } = new WebAssembly.Instance(module, { host: { memory } });
  const run = exports.run as (firstRow: number, rows: number, data: number, paddedRows: number) => void;
  const { sumLanes, group, columns, outputs: outputSizes } = layout;
  const [sumStart, parameterStart] = [layout.sumStart / 8, layout.parameterStart / 8];
  const rowSize = [...columns, ...outputSizes].reduce((total, size) => total + size, 0);

  return blockByBlock(layout.sums, (batch, outputs, start, end, sums, at) => {
    const { parameters } = batch;
    const rows = end - start;
    const paddedRows = Math.ceil(rows / group) * group;
    const data = parameterStart + 2 * Math.ceil(parameters.length / 2);
    reserve(data + paddedRows * rowSize);
    if (lastLayout !== layout) new Int32Array(heap.buffer).set(layout.constants);
    lastLayout = layout;
    if (start === 0) copy(parameters, 0, heap, parameterStart, parameters.length);
    if (layout.sums > 0) heap.fill(0, sumStart, parameterStart);

    let position = data;
    for (let k = 0; k < columns.length; position += paddedRows * columns[k++]) {
      copy(batch.columns[k], start * columns[k], heap, position, rows * columns[k]);
    }
    run(batch.firstRow + start, rows, 8 * data, paddedRows);
    for (let k = 0; k < outputSizes.length; position += paddedRows * outputSizes[k++]) {
      copy(heap, position, outputs[k], start * outputSizes[k], rows * outputSizes[k]);
    }
    if (sumLanes === 1) return copy(heap, sumStart, sums, at, layout.sums);
    for (let k = 0; k < layout.sums; k++) {
      for (let lane = 0; lane < sumLanes; lane++) sums[at + k] += heap[sumStart + k * sumLanes + lane];
    }
  });
}
