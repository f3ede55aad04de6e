import type { Columns, OutputCell } from '@kolmo/io/write';
import type { CalibrateFileResult, FittedDay } from './calibrate.js';

type Row = Partial<Omit<FittedDay, 'date'>> & {
  readonly date?: string | undefined;
  readonly reason?: string;
};

const FIELDS = ['rmseVol', 'meanErrorVol', 'quotesUsed', 'converged', 'reason'] as const;

/** A row for each day: its parameters and errors, or the reason it has none. */
export function parameterTable(result: CalibrateFileResult): Columns {
  const { history } = result;
  const rows: Row[] = history ? [...history.days, ...history.failures] : [result];
  rows.sort((a, b) => (a.date! < b.date! ? -1 : 1));
  const columns = new Map<string, OutputCell[]>().set(
    'date',
    rows.map(({ date }) => date),
  );
  for (const name in result.parameters)
    columns.set(
      name,
      rows.map(({ parameters }) => parameters?.[name]),
    );
  for (const field of FIELDS)
    columns.set(
      field,
      rows.map((row) => row[field]),
    );
  if (result.inverse)
    columns.set(
      'outOfRange',
      rows.map(({ inverse }) => inverse?.outOfRange),
    );
  return columns;
}
