import { refuse } from '@kolmo/kernel/errors';
import { quote } from '@kolmo/kernel/messages';
import { seededUniform, shuffled } from '@kolmo/math/seeded';
import { checkRows, type Rows } from './engine.js';
import { firstNotFinite } from './not-finite.js';

type Columns = NonNullable<Rows['columns']>;

/** The rows of many steps. `columns` are the same in all of them, or are a function of the step's number. */
export interface Batches extends Omit<Rows, 'columns'> {
  readonly columns?: Columns | ((step: number) => Columns);
}

export const batchAt = ({ rows, parameters, columns }: Batches, step: number): Rows => ({
  rows,
  parameters,
  columns: typeof columns === 'function' ? columns(step) : columns,
});

/** The columns as checked arrays. A single number serves all rows, and stays as it is. */
export function checkedColumns(columns: Columns, rows: number): Record<string, number | Float64Array> {
  checkRows('rows', rows);
  const entries = Object.entries(columns).map(([name, values]) => {
    if (typeof values === 'number')
      return Number.isFinite(values) ? [name, values] : refuse(name, `must be finite, got ${values}`);
    if (!values?.length || values.length % rows !== 0)
      refuse(
        name,
        `needs the same number of values for each of ${rows} rows, got ${values?.length ?? quote(values)}`,
      );
    const bad = firstNotFinite(values);
    if (bad >= 0)
      refuse(
        name,
        `must be finite, got ${quote(values[bad])} in row ${Math.floor((bad * rows) / values.length)}`,
      );
    return [name, values instanceof Float64Array ? values : Float64Array.from(values)];
  });
  return Object.fromEntries(entries);
}

/**
 * The batch of each step: consecutive rows of one shuffle of the table after another. It depends on the seed and the
 * step alone, so a resumed run sees the same. Each call overwrites the arrays of the last.
 */
export function batchesOf(columns: Columns, rows: number, batch: number, seed: number): Batches {
  const table = checkedColumns(columns, rows);
  if (batch >= rows) return { rows, columns: table };
  const copies = Object.entries(table).flatMap(([name, from]) =>
    typeof from === 'number' ? [] : [{ name, from, to: new Float64Array((from.length / rows) * batch) }],
  );
  const result = { ...columns, ...Object.fromEntries(copies.map(({ name, to }) => [name, to])) };
  const picked = new Uint32Array(batch);
  let epoch = -1;
  let order: Uint32Array;
  const columnsAt = (step: number): Columns => {
    for (let k = 0; k < batch; k++) {
      const position = step * batch + k;
      if (Math.floor(position / rows) !== epoch) {
        epoch = Math.floor(position / rows);
        const uniform = seededUniform((seed % 2 ** 20) * 2 ** 32 + epoch + 2 ** 31);
        order = shuffled(rows, (bound) => Math.floor(uniform() * bound));
      }
      picked[k] = order[position - epoch * rows];
    }
    for (const { from, to } of copies) copyRows(from, picked, to);
    return result;
  };
  return { rows: batch, columns: columnsAt };
}

function copyRows(from: Float64Array, picked: Uint32Array, to: Float64Array): void {
  const width = to.length / picked.length;
  for (let k = 0, at = 0; k < picked.length; k++) {
    for (let i = picked[k] * width, end = i + width; i < end; i++) to[at++] = from[i];
  }
}
