// Labels for several outputs, from a table or a pricer, checked and put in one order.
import { InputError } from '@kolmo/kernel/errors';
import { list, quote } from '@kolmo/kernel/messages';
import type { Axis, Columns, Domain, Named, Points } from '../domain.js';
import { readTable, rowOf, withLabels, type Sample } from '../labels.js';
import { forEachIndex, type RunOptions } from '../pricer.js';
import type { Design } from '../space-filling.js';

type Later<Value> = Value | Promise<Value>;
/** By name, or a list whose places are the names. */
type ByOutput<Output extends string, Value> = Readonly<Record<Output, Value>> | ArrayLike<Value>;

export interface OutputsTable<Name extends string = string, Output extends string = string> {
  readonly inputs: Points<Name>;
  readonly outputs: ByOutput<Output, ArrayLike<number>>;
  /** For some or all of the outputs. */
  readonly standardErrors?: Readonly<Record<string, ArrayLike<number> | undefined>>;
}

export type OutputsSource<Name extends string = string, Output extends string = string> =
  | { readonly pricer: (point: Named<Name>) => Later<ByOutput<Output, number>> }
  | {
      readonly batchPricer: (
        inputs: Columns<Name>,
        options: RunOptions,
      ) => Later<ByOutput<Output, ArrayLike<number>>>;
    };

export type OutputsData<Name extends string = string, Output extends string = string> = (
  | (OutputsTable<Name, Output> & {
      readonly domain?: Domain<Name>;
      readonly dates?: ArrayLike<number | Date>;
    })
  | (OutputsSource<NoInfer<Name>, Output> & {
      readonly domain: Domain<Name>;
      readonly design?: Partial<Design>;
    })
) & {
  readonly heldOut?:
    | OutputsTable<NoInfer<Name>, NoInfer<Output>>
    | OutputsSource<NoInfer<Name>, NoInfer<Output>>;
};

export const MOST_OUTPUTS = 2000;

export const isOutputsSource = (data: object): data is OutputsSource =>
  'pricer' in data || 'batchPricer' in data;

/** The first labels that it sees fix the outputs' names. */
export class OutputReader {
  names: readonly string[] = [];

  /** A sample for each output. */
  table(axes: readonly Axis[], { inputs, outputs, standardErrors }: OutputsTable): Sample[] {
    const columns = this.#ordered(outputs);
    const points = naming(this.names[0], () => readTable(axes, { inputs, values: columns[0] })).inputs;
    return this.#checked(points, columns, standardErrors);
  }

  async label(source: OutputsSource, points: Columns, options: RunOptions): Promise<Sample[]> {
    if ('batchPricer' in source)
      return this.#checked(points, this.#ordered(await source.batchPricer(structuredClone(points), options)));
    const rows: number[][] = [];
    await forEachIndex(Object.values(points)[0].length, options, async (row) => {
      rows[row] = this.#ordered(await source.pricer(rowOf(points, row)));
    });
    return this.#checked(
      points,
      this.names.map((_, j) => rows.map((row) => row[j])),
    );
  }

  #checked(
    points: Columns,
    columns: readonly ArrayLike<number>[],
    errors?: OutputsTable['standardErrors'],
  ): Sample[] {
    return this.names.map((name, j) =>
      naming(name, () => withLabels(points, { values: columns[j], standardErrors: errors?.[name] })),
    );
  }

  #ordered<Value>(given: ByOutput<string, Value>): Value[] {
    const names = typeof given === 'object' && given !== null ? Object.keys(given) : [];
    if (names.length === 0 || names.length > MOST_OUTPUTS || names.includes('__proto__')) {
      throw new InputError(`Give 1 to ${MOST_OUTPUTS} outputs, by name or as a list, got ${quote(given)}.`, {
        field: 'outputs',
      });
    }
    if (this.names.length === 0) this.names = names;
    if (names.length !== this.names.length || !this.names.every((name) => Object.hasOwn(given, name))) {
      throw new InputError(`The outputs were ${list(this.names)}, and are now ${list(names)}.`, {
        field: 'outputs',
      });
    }
    return this.names.map((name) => (given as Record<string, Value>)[name]);
  }
}

function naming<Result>(output: string, read: () => Result): Result {
  try {
    return read();
  } catch (cause) {
    if (!(cause instanceof InputError)) throw cause;
    throw new InputError(`Output ${quote(output)}: ${cause.message}`, cause.place, { cause });
  }
}
