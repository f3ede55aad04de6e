import { quote } from '@kolmo/kernel/messages';
import { InputError } from '@kolmo/kernel/errors';
import { unknownName, type Axis, type Named, type Point, type Points } from './domain.js';

/** Why a point has no prediction. */
export interface Refusal {
  /** `outside`: well formed, so the real pricer could answer. `invalid`: missing or not a finite number. */
  readonly cause: 'outside' | 'invalid';
  readonly reason: string;
}

export interface Rows {
  readonly count: number;
  /** Loads a row into the reader's `x`, unless it is refused. */
  read(row: number): Refusal | undefined;
}

/** An end typed as 0.3 must admit one computed as 0.1 + 0.2. */
export function admitted({ min, max }: Axis): [lower: number, upper: number] {
  const rounding = 4 * Number.EPSILON;
  return [min - rounding * Math.abs(min), max + rounding * Math.abs(max)];
}

/** Checks users' points against the domain and copies them into `x`, without allocating for a good point. */
export class PointReader {
  readonly x: Float64Array;
  readonly names: readonly string[];
  private readonly lower: Float64Array;
  private readonly upper: Float64Array;

  constructor(
    private readonly axes: readonly Axis[],
    private readonly whyOutside?: (x: Float64Array) => string | undefined,
  ) {
    this.x = new Float64Array(axes.length);
    this.names = axes.map(({ name }) => name);
    this.lower = Float64Array.from(axes, (axis) => admitted(axis)[0]);
    this.upper = Float64Array.from(axes, (axis) => admitted(axis)[1]);
  }

  read(point: Point): Refusal | undefined {
    const { names } = this;
    if (isList(point)) {
      if (point.length !== names.length) {
        return invalid(`A point needs ${names.length} numbers (${names.join(', ')}), got ${point.length}.`);
      }
      for (let i = 0; i < names.length; i++) {
        const value = point[i];
        if (typeof value !== 'number') return this.notFinite(i, value);
        this.x[i] = value;
      }
      return this.check();
    }
    if (typeof point !== 'object' || point === null) {
      return invalid(`A point must be an object with ${names.join(', ')}, or an array, got ${quote(point)}.`);
    }
    let keys = 0;
    for (const _ in point) keys++;
    const stranger = keys > names.length && unknownName(point, names);
    if (stranger) return invalid(stranger);
    for (let i = 0; i < names.length; i++) {
      const value = (point as Named)[names[i]];
      if (typeof value !== 'number') return this.notFinite(i, value, point);
      this.x[i] = value;
    }
    return this.check();
  }

  /** A fault in the shape of the whole batch throws; a fault in a row is that row's refusal. */
  rows(points: Points): Rows {
    if (Array.isArray(points)) return { count: points.length, read: (row) => this.read(points[row]) };
    const columns = this.columns(points as Record<string, ArrayLike<number>>);
    return {
      count: columns[0].length,
      read: (row) => {
        for (let i = 0; i < columns.length; i++) {
          const value = columns[i][row];
          if (typeof value !== 'number') return this.notFinite(i, value);
          this.x[i] = value;
        }
        return this.check();
      },
    };
  }

  private columns(table: Record<string, ArrayLike<number>>): ArrayLike<number>[] {
    const { names } = this;
    if (typeof table !== 'object' || table === null || isList(table)) {
      throw new InputError(`Points must be a list of points, or the columns ${names.join(', ')} by name.`);
    }
    const stranger = unknownName(table, names);
    if (stranger) throw new InputError(stranger);
    return names.map((field) => {
      const column = table[field];
      if (!isList(column)) {
        throw new InputError(`${field} must be a column of numbers, got ${quote(column)}.`, { field });
      }
      const { length } = table[names[0]];
      if (column.length !== length) {
        throw new InputError(`${field} has ${column.length} rows, but ${names[0]} has ${length}.`, { field });
      }
      return column;
    });
  }

  private check(): Refusal | undefined {
    const { x, lower, upper } = this;
    for (let i = 0; i < x.length; i++) if (!(x[i] >= lower[i] && x[i] <= upper[i])) return this.outside(i);
    const reason = this.whyOutside?.(x);
    return reason === undefined ? undefined : { cause: 'outside', reason };
  }

  private outside(index: number): Refusal {
    const broken = this.x.findIndex((value) => !Number.isFinite(value));
    if (broken >= 0) return this.notFinite(broken, this.x[broken]);
    const { name, min, max } = this.axes[index];
    const value = this.x[index];
    const fix = value / 100 >= min && value / 100 <= max ? ' If this is a percentage, divide by 100.' : '';
    return { cause: 'outside', reason: `${name} ${value} is outside the domain [${min}, ${max}].${fix}` };
  }

  private notFinite(index: number, value: unknown, named?: object): Refusal {
    const stranger = named && unknownName(named, this.names);
    const fault = value === undefined ? 'is missing' : `must be a finite number, got ${quote(value)}`;
    return invalid(stranger ?? `${this.names[index]} ${fault}.`);
  }
}

export function isList(value: unknown): value is ArrayLike<number> {
  return Array.isArray(value) || ArrayBuffer.isView(value);
}

function invalid(reason: string): Refusal {
  return { cause: 'invalid', reason };
}
