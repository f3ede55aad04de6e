import { writeCsv } from '@kolmo/io/write';
import { addTenor } from '@kolmo/market';
import { seededUniform } from '@kolmo/math/seeded';

const SEED = 20_290_312;
export const TODAY = '2029-03-12';

export interface Draws {
  /** To four decimals, as people type them. */
  readonly between: (low: number, high: number) => number;
  /** Bell-shaped, with a deviation of 1. */
  readonly noise: () => number;
  readonly pick: <Item>(items: readonly Item[]) => Item;
}

/** Each input starts the stream afresh, so that it is the same whichever others are made. */
export function draws(): Draws {
  const uniform = seededUniform(SEED);
  return {
    between: (low, high) => Number((low + (high - low) * uniform()).toFixed(4)),
    noise: () => 2 * (uniform() + uniform() + uniform()) - 3,
    pick: (items) => items[Math.floor(items.length * uniform())],
  };
}

export const listOf = <Item>(length: number, make: (index: number) => Item): Item[] =>
  Array.from({ length }, (_, index) => make(index));

export function businessDays(count: number): string[] {
  let day = TODAY;
  return listOf(count, () => (day = addTenor(day, '1BD')));
}

export function csvOf(rows: readonly Record<string, string | number>[]): string {
  const columns = Object.keys(rows[0]).map((name) => [name, rows.map((row) => row[name])] as const);
  return writeCsv(Object.fromEntries(columns));
}
