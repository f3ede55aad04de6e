// `kolmo dependence`: one measure between columns of a table, or every column ranked against one.
import { type Column, isDate, isMissing, isNumber, loadTable, type Table } from '@kolmo/io';
import { InputError } from '@kolmo/kernel/errors';
import { list, listLines, quote } from '@kolmo/kernel/messages';
import { oneOf } from '@kolmo/kernel/settings';
import { MEASURES, rankFeatures, takesCategories, testDependence } from '@kolmo/signals/dependence';
import type { DependenceTest, MeasureName, RankedFeature, RankOptions } from '@kolmo/signals/dependence';
import { during, type InputFile, type JobOptions } from './options.js';

export { describeDependence } from './summary/dependence.js';

export interface DependenceSettings extends Omit<RankOptions, 'measure' | keyof JobOptions> {
  /** A column, or several with commas. Without it, all other columns are ranked. */
  readonly x?: string | undefined;
  readonly y: string;
  readonly measure?: string | undefined;
  readonly sheet?: string | undefined;
}

interface Source {
  readonly measure: MeasureName;
  readonly y: readonly string[];
  readonly rows: number;
  readonly notes: readonly string[];
}

export type DependenceResult =
  | (Source & DependenceTest & { readonly x: readonly string[] })
  | (Source & { readonly features: readonly RankedFeature[]; readonly falseDiscoveryRate: number });

export interface DependenceOutcome {
  readonly result: DependenceResult;
  /** The rows that were used, by column. */
  readonly data: ReadonlyMap<string, readonly number[] | readonly string[]>;
}

/** Most cells decide, so that a typo among numbers is an error and not a category. */
function kindOf(column: Column): 'numbers' | 'dates' | 'categories' | 'empty' {
  const cells = column.sample(50);
  const isMostly = (test: (cell: string) => boolean): boolean =>
    2 * cells.filter(test).length >= cells.length;
  if (cells.length === 0) return 'empty';
  return isMostly(isNumber) ? 'numbers' : isMostly(isDate) ? 'dates' : 'categories';
}

/** `undefined` for each missing cell. */
function cellsOf(column: Column, table: Table): (number | string | undefined)[] {
  const kind = kindOf(column);
  if (kind === 'empty') throw column.headerError(`${column.label} is empty`);
  if (kind === 'categories') {
    for (const [row, cause] of table.malformed) throw column.error(row, cause);
    return column.cells.map((cell) => (isMissing(cell) ? undefined : cell));
  }
  const { values, faults } =
    kind === 'numbers' ? column.tryNumbers({ allowMissing: true }) : column.tryDates({ allowMissing: true });
  for (const [row, cause] of faults) throw column.error(row, cause);
  if (values instanceof Float64Array)
    return Array.from(values, (value) => (Number.isNaN(value) ? undefined : value));
  return values.map((date) => date && date.day + (date.seconds ?? 0) / 86_400);
}

function columnsNamed(table: Table, names: string): Column[] {
  return table.names.includes(names)
    ? [table.column(names)]
    : names.split(',').map((name) => table.column(name.trim()));
}

/** Leaves out dates, and text that is not categories or that the measure cannot take. */
function candidates(
  table: Table,
  target: readonly Column[],
  measure: MeasureName,
  notes: string[],
): Column[] {
  const others = table.columns.filter((column) => !target.includes(column) && column.name !== '');
  const usable = others.filter((column) => {
    const kind = kindOf(column);
    return (
      kind === 'numbers' ||
      (kind === 'categories' && takesCategories(measure) && 2 * new Set(column.cells).size <= table.rowCount)
    );
  });
  if (usable.length === 0)
    throw table.error(`no other column holds values that ${measure} takes. ${table.describeColumns()}`);
  const left = others.filter((column) => !usable.includes(column)).map(({ name }) => quote(name));
  if (left.length > 0) notes.push(`Columns of dates, of text or of nothing were not ranked: ${list(left)}.`);
  return usable.map(({ name }) => table.column(name));
}

export async function dependenceFile(
  { name, contents }: InputFile,
  {
    x: xNames,
    y: yNames,
    measure: asked = 'dcor',
    sheet,
    falseDiscoveryRate,
    ...settings
  }: DependenceSettings,
  options: JobOptions = {},
): Promise<DependenceOutcome> {
  const measure = oneOf('measure', asked.toLowerCase() as MeasureName, MEASURES);
  if (xNames !== undefined && falseDiscoveryRate !== undefined) {
    throw new InputError('A false-discovery rate is for ranking all columns. Leave it out, or leave out x.');
  }
  const table = await loadTable(contents, { name, sheet });
  const notes = [...table.notes];
  const y = columnsNamed(table, yNames);
  const x = xNames === undefined ? candidates(table, y, measure, notes) : columnsNamed(table, xNames);

  const cells = new Map([...x, ...y].map((column) => [column.name, cellsOf(column, table)]));
  const all = [...cells.values()];
  const isWhole = table.lines.map((_, row) => all.every((column) => column[row] !== undefined));
  const dropped = table.lines.filter((_, row) => !isWhole[row]);
  if (dropped.length > 0) notes.push(`Rows with a missing value were left out: ${listLines(dropped)}.`);
  const rows = table.rowCount - dropped.length;
  if (rows < 4) throw new InputError(`${name} has ${rows} rows with all their values. A measure needs 4.`);
  const data = new Map(
    [...cells].map(([key, column]) => [key, column.filter((_, row) => isWhole[row]) as number[] | string[]]),
  );

  const valuesOf = (columns: readonly Column[]): (number[] | string[])[] =>
    columns.map((column) => data.get(column.name)!);
  const { signal, onProgress } = during('Testing', options);
  const shared = { ...settings, measure, seed: options.seed, signal, onProgress };
  const source = { measure, y: y.map((column) => column.name), rows, notes };
  if (xNames !== undefined) {
    const test = await testDependence(valuesOf(x), valuesOf(y), shared);
    return { result: { ...test, x: x.map((column) => column.name), ...source }, data };
  }
  const rate = falseDiscoveryRate ?? 0.05;
  const named = Object.fromEntries(x.map((column) => [column.name, data.get(column.name)!]));
  const features = await rankFeatures(named, valuesOf(y), { ...shared, falseDiscoveryRate: rate });
  return { result: { ...source, falseDiscoveryRate: rate, features }, data };
}
