// Algebra on the cores of a train.
import { multiplySync, singularValues, transpose, type Matrix } from '@kolmo/math';
import type { Core } from './train.js';

export const emptyCore = (left: number, count: number, right: number): Core => ({
  left,
  count,
  right,
  data: new Float64Array(left * count * right),
});

const tall = ({ left, count, right, data }: Core): Matrix => ({
  values: data,
  rows: left * count,
  columns: right,
});
const wide = ({ left, count, right, data }: Core): Matrix => ({
  values: data,
  rows: left,
  columns: count * right,
});

/** Cuts a core, or pads it with zeros. */
export function resized(
  core: Core,
  { left = core.left, count = core.count, right = core.right }: Partial<Core>,
): Core {
  const out = emptyCore(left, count, right);
  for (let a = 0; a < Math.min(left, core.left); a++) {
    for (let k = 0; k < Math.min(count, core.count); k++) {
      const from = (a * core.count + k) * core.right;
      out.data.set(core.data.subarray(from, from + Math.min(right, core.right)), (a * count + k) * right);
    }
  }
  return out;
}

/** The same core in other polynomials. Row k of `change` gives the old polynomial k in the new ones. */
export function rebased(core: Core, change: readonly Float64Array[]): Core {
  const { left, right } = core;
  const count = change[0].length;
  const out = emptyCore(left, count, right);
  for (let a = 0; a < left; a++) {
    for (let k = 0; k < core.count; k++) {
      for (let j = 0; j < count; j++) {
        const [weight, from, to] = [change[k][j], (a * core.count + k) * right, (a * count + j) * right];
        for (let b = 0; b < right; b++) out.data[to + b] += weight * core.data[from + b];
      }
    }
  }
  return out;
}

/** The sum of two trains with the same polynomials. */
export function added(first: readonly Core[], second: readonly Core[]): Core[] {
  return first.map((core, place) => {
    const other = second[place];
    const down = place === 0 ? 0 : core.left;
    const across = place === first.length - 1 ? 0 : core.right;
    const sum = resized(core, { left: down + other.left, right: across + other.right });
    other.data.forEach((value, at) => {
      const term = down * core.count + Math.floor(at / other.right);
      sum.data[term * sum.right + across + (at % other.right)] += value;
    });
    return sum;
  });
}

function scaledColumns({ values, rows, columns }: Matrix, scales: Float64Array): Matrix {
  return { values: values.map((value, at) => value * scales[at % columns]), rows, columns };
}

/**
 * Makes the columns of `cores[place]` orthonormal and hands its weight to the next core, in place. If the earlier and
 * later cores are orthonormal, the result is the train's singular values there. Those up to `floor` are dropped.
 */
export function passRight(
  cores: Core[],
  place: number,
  floor: number = 0,
  mostRank: number = Infinity,
): Float64Array {
  const { left, values, right } = singularValues(tall(cores[place]));
  const rank = Math.min(Math.max(1, values.filter((value) => value > floor).length), mostRank);
  const next = multiplySync(transpose(scaledColumns(right, values)), wide(cores[place + 1]));
  cores[place] = resized({ ...cores[place], right: values.length, data: left.values }, { right: rank });
  cores[place + 1] = resized({ ...cores[place + 1], left: values.length, data: next.values }, { left: rank });
  return values.slice(0, rank);
}

/** Makes the rows of every core but the first orthonormal, in place. */
export function passAllLeft(cores: Core[]): void {
  for (let place = cores.length - 1; place > 0; place--) {
    const { left, values, right } = singularValues(wide(cores[place]));
    const rank = values.length;
    const length = right.rows;
    const data = right.values.map((_, at) => right.values[(at % length) * rank + Math.floor(at / length)]);
    const previous = multiplySync(tall(cores[place - 1]), scaledColumns(left, values));
    cores[place] = { ...cores[place], left: rank, data };
    cores[place - 1] = { ...cores[place - 1], right: rank, data: previous.values };
  }
}
