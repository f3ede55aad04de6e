// Named numbers and lists, as one flat row.
import { broadcast, concat, gather, SCALAR, slice, type Expr } from '@kolmo/kernel';
import { refuse } from '@kolmo/kernel/errors';
import { didYouMean, quote } from '@kolmo/kernel/messages';
import type { Numbers } from './process.js';

export type Named = Record<string, Expr>;

/** The formula with this length, where one number serves for a whole list. */
export function shaped(value: Expr, length: number, field: string): Expr {
  if (value.length === length) return value;
  if (value.length === SCALAR) return broadcast(value, length);
  if (value.length === 1 && length === SCALAR) return gather(value, 0);
  return refuse(field, `gives a list of ${value.length} values, and must give ${length || 1}`);
}

export class Layout {
  readonly size: number;
  readonly entries: readonly { name: string; length: number; offset: number }[];
  /** One for each number of a row, such as `x` or `w[2]`. */
  readonly labels: readonly string[];

  /** A length of `SCALAR` means one number. */
  constructor(lengths: readonly (readonly [name: string, length: number])[]) {
    const labels: string[] = [];
    this.entries = lengths.map(([name, length]) => {
      const offset = labels.length;
      labels.push(...(length === SCALAR ? [name] : Array.from({ length }, (_, i) => `${name}[${i}]`)));
      return { name, length, offset };
    });
    [this.labels, this.size] = [labels, labels.length];
  }

  static of(values: Named): Layout {
    return new Layout(Object.entries(values).map(([name, { length }]) => [name, length]));
  }

  pack(values: Named): Expr {
    return concat(...this.entries.map(({ name, length }) => broadcast(values[name], length || 1)));
  }

  unpack(row: Expr): Named {
    return Object.fromEntries(
      this.entries.map(({ name, length, offset }) => [
        name,
        length === SCALAR ? gather(row, offset) : slice(row, offset, length),
      ]),
    );
  }

  read(rows: Float64Array, row: number): Record<string, Numbers> {
    const values: Record<string, Numbers> = {};
    for (const { name, length, offset } of this.entries) {
      const at = row * this.size + offset;
      values[name] = length === SCALAR ? rows[at] : Array.from(rows.subarray(at, at + length));
    }
    return values;
  }

  write(rows: Float64Array, row: number, values: Readonly<Record<string, Numbers>>, field: string): void {
    for (const { name, length, offset } of this.entries) {
      const value = values?.[name];
      const at = row * this.size + offset;
      if (length === SCALAR && Number.isFinite(value)) rows[at] = value as number;
      else if (typeof value === 'object' && value?.length === length && value.every(Number.isFinite))
        rows.set(value, at);
      else
        refuse(
          `${field}.${name}`,
          `must be ${length ? `${length} finite numbers` : 'a finite number'}, got ${quote(value)}`,
        );
    }
  }

  /** Refuses a key that is not one of the names. */
  checkNames(given: object | undefined, field: string, kind: string): void {
    const names = this.entries.map(({ name }) => name);
    const stranger = Object.keys(given ?? {}).find((name) => !names.includes(name));
    if (stranger === undefined) return;
    const advice = didYouMean(stranger, names) || `They are ${names.join(', ')}`;
    refuse(`${field}.${stranger}`, `is not one of the ${kind}. ${advice.replace(/\?$/, '')}`);
  }
}
