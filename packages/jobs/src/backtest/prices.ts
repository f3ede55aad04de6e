// Daily prices: a row for each day and asset, a column for each asset, or a file for each asset.
import { type Column, formatDay, isNumber, loadTable, type Table } from '@kolmo/io';
import { InputError } from '@kolmo/kernel/errors';
import { list, listLines } from '@kolmo/kernel/messages';
import type { Exchange } from '@kolmo/signals';
import { assetKey, findColumn, needColumn } from './columns.js';
import type { PriceSource, ReadFile } from './job.js';
import { checkSplits, dropClosedDays, type PriceByDay } from './sessions.js';

export interface Prices {
  /** Of the sessions, counted from 1970-01-01. */
  readonly days: readonly number[];
  /** One empty name if the file has one price column and names no asset. */
  readonly assets: readonly string[];
  readonly values: readonly Float64Array[];
}

type History = Map<string, PriceByDay>;

const MOST_PRICES = 5e7;
const ADJUSTED = /(?<!(?:un|non|not)[ _-]?)adj/i;

function addPrices(
  history: History,
  price: Column,
  days: readonly number[],
  assetAt: (row: number) => string,
): number[] {
  const { values, faults } = price.tryNumbers({ allowMissing: true });
  for (const [row, cause] of faults) throw price.error(row, cause);
  const missing: number[] = [];
  for (const [row, value] of values.entries()) {
    if (Number.isNaN(value)) {
      missing.push(row);
      continue;
    }
    if (value <= 0) throw price.error(row, `${price.label} has ${value}, and a price must be positive`);
    const asset = assetAt(row);
    const byDay = history.get(asset) ?? history.set(asset, new Map()).get(asset)!;
    if ((byDay.get(days[row]) ?? value) !== value) {
      throw price.error(
        row,
        `${asset || 'the asset'} has two prices on ${formatDay(days[row])}. Give one close a day, and name a column of assets as prices.asset`,
      );
    }
    byDay.set(days[row], value);
  }
  return missing;
}

function addTable(
  history: History,
  table: Table,
  source: PriceSource,
  market: Exchange,
  only?: string,
): string[] {
  const days = needColumn(table, 'prices', 'date', source.date)
    .dates()
    .map((stamp) => market.dayOf(stamp));
  const asset = only === undefined ? findColumn(table, 'asset', source.asset) : undefined;
  const hasBars = table.find('high') && table.find('low');
  const isWide = only === undefined && !asset && !hasBars && !findColumn(table, 'price', source.price);
  const date = findColumn(table, 'date', source.date);
  const columns = isWide
    ? table.columns.filter(
        (column) => column !== date && column.name !== '' && column.sample().some(isNumber),
      )
    : [needColumn(table, 'prices', 'price', source.price)];
  const missing = columns.flatMap((column) =>
    addPrices(history, column, days, (row) => {
      if (asset?.cells[row] === '') throw asset.error(row, `${asset.label} is empty`);
      return assetKey(only ?? asset?.cells[row] ?? (isWide ? column.name : ''));
    }),
  );
  const notes = [...table.notes];
  if (missing.length > 0)
    notes.push(`A price is missing on ${listLines([...new Set(missing)].map((row) => table.lines[row]))}.`);
  if (!source.adjusted && !columns.every(({ name }) => ADJUSTED.test(name))) {
    for (const [name, prices] of history)
      if (only === undefined || name === assetKey(only)) checkSplits(table.name, name, prices);
    notes.push('The prices are taken to allow for dividends and small splits.');
  }
  return notes.map((note) => `${table.name}: ${note}`);
}

export async function readPrices(
  source: PriceSource,
  market: Exchange,
  read: ReadFile,
  notes: string[],
): Promise<Prices> {
  const history: History = new Map();
  const files = source.file ? [[undefined, source.file] as const] : Object.entries(source.files!);
  for (const [asset, file] of files) {
    const { name, contents } = await read(file);
    notes.push(
      ...addTable(history, await loadTable(contents, { name, sheet: source.sheet }), source, market, asset),
    );
  }
  const closed = dropClosedDays([...history.values()]);
  if (closed.length > 0)
    notes.push(
      `Prices that repeat the day before are taken for a closed market on ${list(closed.map(formatDay))}.`,
    );
  const distinct = new Set<number>();
  for (const byDay of history.values()) for (const day of byDay.keys()) distinct.add(day);
  if (distinct.size === 0) throw new InputError(`${files[0][1]} holds no prices.`);
  if (distinct.size * history.size > MOST_PRICES) {
    throw new InputError(
      `${history.size} assets on ${distinct.size} days are past the limit of ${MOST_PRICES} prices.`,
    );
  }
  const [days, assets] = [[...distinct].sort((a, b) => a - b), [...history.keys()].sort()];
  return {
    days,
    assets,
    values: assets.map((asset) => Float64Array.from(days, (day) => history.get(asset)!.get(day) ?? NaN)),
  };
}
