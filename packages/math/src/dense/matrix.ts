import { refuse } from '@kolmo/kernel/errors';
import { Block } from './block.js';

/** `values` holds `rows` by `columns` entries, row by row. With `transposed` it stands for their transpose. */
export interface Matrix {
  readonly values: Float64Array;
  readonly rows: number;
  readonly columns: number;
  readonly transposed?: boolean;
}

/** The transpose, sharing its values. */
export const transpose = (matrix: Matrix): Matrix => ({ ...matrix, transposed: !matrix.transposed });

const isSize = (size: number): boolean => Number.isInteger(size) && size >= 0;

export function blockOf(field: string, matrix: Matrix): Block {
  if (!(matrix?.values instanceof Float64Array))
    refuse(field, 'must be { values: Float64Array, rows, columns }');
  const { values, rows, columns, transposed } = matrix;
  if (!isSize(rows) || !isSize(columns) || values.length !== rows * columns)
    refuse(field, `has ${values.length} values, which do not fill ${rows} rows of ${columns}`);
  const block = new Block(values, rows, columns);
  return transposed ? block.transposed() : block;
}

export function squareOf(field: string, matrix: Matrix): Block {
  const block = blockOf(field, matrix);
  if (block.rows !== block.columns) refuse(field, `must be square, got ${block.rows} by ${block.columns}`);
  return block;
}

export const zeros = (rows: number, columns: number): Block =>
  new Block(new Float64Array(rows * columns), rows, columns);
export const matrixOf = ({ data, rows, columns }: Block): Matrix => ({ values: data, rows, columns });
