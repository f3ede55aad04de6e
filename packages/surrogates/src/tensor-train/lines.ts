import { chebyshevPoints, chebyshevTransform } from '@kolmo/math';
import { AxisScale } from '../chebyshev/scale.js';
import type { Axis } from '../domain.js';

/** Each holds the nodes of the one before. */
const NODE_COUNTS = [9, 17, 33, 65];

/** The function at the rows of `columns`. */
export type Sampler = (columns: readonly Float64Array[]) => Promise<Float64Array>;

/** Chebyshev series of the function in one input, through each of `starts`, to `tolerance` if they can be. */
export async function linesAlong(
  axis: Axis,
  input: number,
  starts: readonly Float64Array[],
  sample: Sampler,
  tolerance: number,
): Promise<Float64Array[]> {
  const scale = new AxisScale(axis, 'linear');
  const lines = starts.length === 1 ? 1 : starts[0].length;
  let values: Float64Array[] = [];
  let series: Float64Array[] = [];
  for (const count of NODE_COUNTS) {
    const known = values;
    const nodes = chebyshevPoints(count).filter((_, k) => known.length === 0 || k % 2 === 1);
    const fresh = await sample(
      starts.map((column, i) =>
        new Float64Array(lines * nodes.length).map((_, at) =>
          i === input ? scale.fromUnit(nodes[at % nodes.length]) : column[Math.floor(at / nodes.length)],
        ),
      ),
    );
    values = Array.from({ length: lines }, (_, line) => {
      const part = fresh.slice(line * nodes.length, (line + 1) * nodes.length);
      return known[line]
        ? new Float64Array(count).map((__, k) => (k % 2 ? part : known[line])[k >> 1])
        : part;
    });
    const transform = chebyshevTransform(count);
    series = values.map((line) => line.slice());
    for (const line of series) transform(line);
    if (series.every((line) => line.subarray(-2).every((value) => Math.abs(value) <= tolerance))) break;
  }
  return series;
}
