import { InputError } from '@kolmo/kernel/errors';
import { didYouMean, list, quote } from '@kolmo/kernel/messages';
import readWorkbook from 'read-excel-file/universal';
import { orDamaged } from './formats.js';
import { type Cell, Grid } from './grid.js';
import { HEAD_ROWS, isValue } from './header.js';
import type { LoadOptions } from './load-table.js';
import { tableOf } from './read-table.js';
import { plainName, type Table } from './table.js';
import { openWorkbook, type SheetFacts } from './workbook-parts.js';

interface Sheet extends SheetFacts {
  readonly sheet: string;
  readonly data: readonly (readonly unknown[])[];
}

function cellOf(value: unknown): Cell {
  if (typeof value === 'number' && Number.isFinite(value)) return value;
  if (!(value instanceof Date)) return String((value as string | boolean | null) ?? '');
  // The reader rounds a fraction of a day down, so that 16:00 may come as 15:59:59.999.
  const time = new Date(value.getTime() + Number(value.getUTCMilliseconds() === 999));
  const [date, clock] = time
    .toISOString()
    .replace(/(?:\.000)?Z$/, '')
    .split('T');
  // A time of day alone is stored as a fraction of the day on which the workbook's calendar begins.
  if (date < '1900' || date === '1904-01-01') return clock;
  return clock === '00:00:00' ? date : `${date}T${clock}`;
}

/** Unlike a cover page, it has rows of several cells, with a number or a date among them. */
function looksLikeTable({ data }: Sheet): boolean {
  const rows = data
    .slice(0, HEAD_ROWS)
    .map((row) => row.map((value) => String(cellOf(value))).filter(Boolean));
  const wide = rows.filter((row) => row.length > 1);
  return wide.length > 1 && wide.some((row) => row.some(isValue));
}

function chooseSheet(sheets: readonly Sheet[], wanted: string | number | undefined, name: string): Sheet {
  if (wanted === undefined) {
    const filled = sheets.filter(({ data, isHidden }) => data.length > 0 && !isHidden);
    const chosen = filled.find(looksLikeTable) ?? filled.at(0);
    if (chosen) return chosen;
    throw new InputError(`${name} is empty.`);
  }
  const byName = (simplify: (text: string) => string): Sheet | undefined =>
    typeof wanted === 'string' ? sheets.find(({ sheet }) => simplify(sheet) === simplify(wanted)) : undefined;
  const chosen = byName(String) ?? byName(plainName) ?? sheets[Number(wanted) - 1];
  if (chosen) return chosen;
  const names = sheets.map(({ sheet }) => sheet);
  const fix = didYouMean(String(wanted), names) || `The sheets are ${list(names.map(quote), 30)}.`;
  throw new InputError(`${name} has no sheet ${quote(wanted)}. ${fix}`, { field: 'sheet' });
}

/** One sheet of an xlsx workbook. Lines are its row numbers. */
export function read(bytes: Uint8Array, options: LoadOptions & { readonly name: string }): Promise<Table> {
  const { name } = options;
  return orDamaged(name, 'an xlsx workbook', async () => {
    const { archive, sheets: facts } = openWorkbook(bytes, name);
    const sheets = (await readWorkbook(archive.buffer as ArrayBuffer)).map((one, i) => ({
      ...one,
      ...facts[i],
    }));
    const { sheet, data, percentColumns } = chooseSheet(sheets, options.sheet, name);
    const others = sheets.filter((one) => one.sheet !== sheet && one.data.length > 0 && !one.isHidden);
    const notes =
      options.sheet === undefined && others.length > 0
        ? [`Sheet ${quote(sheet)} was read, and not ${list(others.map((one) => quote(one.sheet)))}.`]
        : [];
    const grid = new Grid();
    // Margins to the left of the table are not columns.
    const margin = data.reduce((least, row) => {
      const first = row.findIndex((value) => value !== null);
      return first < 0 ? least : Math.min(least, first);
    }, Infinity);
    for (const [row, values] of data.entries()) grid.add(row + 1, values.slice(margin).map(cellOf));
    return tableOf(grid, {
      ...options,
      name: sheets.length > 1 ? `${name}, sheet ${quote(sheet)}` : name,
      percentColumns: new Set([...percentColumns].map((column) => column - margin)),
      notes,
    });
  });
}
