import { formatDay, type Table } from '@kolmo/io';
import { groupBy, range } from '../tables/collections.js';
import { findLayout } from './layout.js';
import { instant, isOneAmbiguousDay, LONGEST_SNAPSHOT } from './timing.js';

/**
 * Splits a table of chains from several days, oldest first. It gives none for a table of one snapshot. `undated`
 * lists the lines that belong to no day.
 */
export function chainDays(table: Table): { days: { date: string; table: Table }[]; undated: number[] } {
  const column = findLayout(table, []).date;
  const dates = column && !isOneAmbiguousDay(column, table) ? column.tryDates().values : [];
  const [first, last] = range(dates.map((date) => (date ? instant(date) : NaN)));
  const byDay = groupBy(dates.keys(), (row) => dates[row]?.day ?? NaN);
  const undated = (byDay.get(NaN) ?? []).map((row) => table.lines[row]);
  byDay.delete(NaN);
  if (byDay.size < 2 || last - first <= LONGEST_SNAPSHOT) return { days: [], undated: [] };
  const days = [...byDay].sort(([a], [b]) => a - b);
  return {
    days: days.map(([day, rows]) => ({ date: formatDay(day), table: table.withRows(rows) })),
    undated,
  };
}
