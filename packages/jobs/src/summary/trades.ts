import type { OutputCell } from '@kolmo/io/write';
import type { TradesResult } from '../trades/trades.js';
import { failureNotes } from './failures.js';
import { count, counted, significant } from './format.js';
import { type Facts, grid, type Grid, notesSection, type Section, warningSection } from './section.js';

const MOST_IN_TERMINAL = 20;
const LONGEST_CELL = 24;
const UNITS =
  'Prices and Greeks are for a quantity of 1. Vega is per 1.00 of volatility, rho per 1.00 of rate and theta per year.';

const money = (value: number): string => (Math.abs(value) >= 1e4 ? value.toFixed(2) : significant(value, 7));

function shown(name: string, cell: OutputCell): string {
  if (cell === undefined || cell === null || Number.isNaN(cell)) return '';
  if (typeof cell !== 'number') return String(cell);
  if (name === 'price' || name === 'presentValue') return money(cell);
  return significant(cell, name === 'error' ? 2 : 5);
}

/** The first `most` rows, each under the first column of the input, which is usually its id. */
export function tradeGrid({ table, rows: all }: TradesResult, most: number): Grid {
  const names = [...table.keys()];
  const own = names.slice(names.indexOf('line') + 1).filter((name) => name !== 'notes' && name !== 'reason');
  const rows = Array.from({ length: Math.min(all, most) }, (_, row) => {
    const id = table.get(names[0])![row];
    const cells = own.map((name) => shown(name, table.get(name)![row]));
    if (table.get('reason')![row]) cells[own.indexOf('method')] = 'failed';
    return [
      String(table.get('line')![row]),
      Number.isNaN(id) ? '' : String(id).slice(0, LONGEST_CELL),
      ...cells,
    ];
  });
  const header = ['line', names[0], ...own];
  const title = rows.length < all ? `The first ${count(rows.length)} trades` : 'Trades';
  return grid({ title, header, textColumns: [1, own.indexOf('method') + 2], rows });
}

function totalFacts({ pricedTotal, failures, priced }: TradesResult): Facts['facts'] {
  if (!pricedTotal) return [];
  const { presentValue, error } = pricedTotal;
  const remark = error > 0 ? `their errors add up to ${significant(error, 2)}` : '';
  if (failures.length === 0) return [['Present value', money(presentValue), remark]];
  return [
    ['Present value', 'unknown', `${counted(failures.length, 'trade')} failed`],
    [`Of the ${count(priced)} priced`, money(presentValue), remark],
  ];
}

/** What the pricers said of single trades, each remark once. */
function rowNotes({ table }: TradesResult, most: number): string[] {
  const firstLines = new Map<OutputCell, OutputCell>();
  Array.from(table.get('notes')!).forEach((note, row) => {
    if (note && !firstLines.has(note) && firstLines.size < most)
      firstLines.set(note, table.get('line')![row]);
  });
  return [...firstLines].map(([note, line]) => `First on line ${line}: ${note}`);
}

export function tradeOverview(result: TradesResult, most: number): Section[] {
  const { rows, priced, failures, methods, columns, notes } = result;
  const facts: Facts['facts'] = [
    ['Priced', count(priced), `of ${counted(rows, 'trade')}`],
    ...Object.entries(methods).map(([method, trades]) => [`  by ${method}`, count(trades)] as const),
    ...totalFacts(result),
  ];
  const read = Object.entries(columns).map(([name, meaning]) => `${name} (${meaning})`);
  return [
    ...notesSection([`Columns read: ${read.join(', ')}.`, UNITS, ...notes, ...rowNotes(result, most)]),
    { title: 'Summary', facts },
    ...warningSection(failureNotes(failures, most)),
  ];
}

export const describeTrades = (result: TradesResult): Section[] => [
  tradeGrid(result, MOST_IN_TERMINAL),
  ...tradeOverview(result, MOST_IN_TERMINAL),
];
