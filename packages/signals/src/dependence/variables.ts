import { refuse } from '@kolmo/kernel/errors';
import { quote } from '@kolmo/kernel/messages';

/** Numbers, or the names of categories. */
export type Values = ArrayLike<number> | readonly string[];
/** One column of values, or several. */
export type Variable = Values | readonly Values[];

export interface Feature {
  /** For categories, their numbers from 0. */
  readonly values: Float64Array;
  /** How many categories there are, or 0 for numbers. */
  readonly categories: number;
}

function featureOf(given: Values, field: string): Feature {
  const values = new Float64Array(given.length);
  const isText = typeof given[0] === 'string';
  const names = isText ? [...new Set(given as readonly string[])].sort() : [];
  const codes = new Map(names.map((name, code) => [name, code]));
  for (let row = 0; row < values.length; row++) {
    const value = given[row];
    if (isText && typeof value === 'string') values[row] = codes.get(value)!;
    else if (!isText && Number.isFinite(value)) values[row] = value as number;
    else
      refuse(
        `${field}[${row}]`,
        `must be ${isText ? 'text, as the first is' : 'a finite number'}, got ${quote(value)}`,
      );
  }
  return { values, categories: codes.size };
}

/** Checks a variable, which must have `rows` rows if that is given. */
export function featuresOf(variable: Variable, field: string, rows?: number): Feature[] {
  const isList = (value: unknown): boolean => Array.isArray(value) || ArrayBuffer.isView(value);
  if (!isList(variable)) refuse(field, `must be a list of values or of columns, got ${quote(variable)}`);
  const isSeveral = isList(variable[0]);
  const columns = (isSeveral ? variable : [variable]) as readonly Values[];
  const wanted = rows ?? columns[0].length;
  return columns.map((column, k) => {
    const name = isSeveral ? `${field}[${k}]` : field;
    if (column?.length !== wanted)
      refuse(name, `must have ${wanted} values, as the first column does, got ${column?.length}`);
    return featureOf(column, name);
  });
}

export const rowsOf = (features: readonly Feature[]): number => features[0].values.length;

export const isPlain = (features: readonly Feature[]): boolean =>
  features.length === 1 && features[0].categories === 0;

/** The squared distance between two rows. Different categories are 1 apart. */
export function squaredDistance(features: readonly Feature[], i: number, j: number): number {
  let total = 0;
  for (let k = 0; k < features.length; k++) {
    const gap = features[k].values[i] - features[k].values[j];
    total += features[k].categories > 0 && gap !== 0 ? 1 : gap * gap;
  }
  return total;
}
