import { type DateTime, parseDate, parseNumber, type Table } from '@kolmo/io';
import type { Layout } from './layout.js';

export interface Fact<Value> {
  readonly value: Value;
  readonly line: number;
}

/** What the rows above the header say. */
export interface Titles {
  readonly spot?: Fact<number> | undefined;
  readonly date?: Fact<DateTime> | undefined;
  readonly expiry?: Fact<DateTime> | undefined;
}

const SPOT =
  /^(?:last|spot|underlying|index|close)(?: (?:price|value|level|last|sale))?\s*(?:[:=]\s*(.*)|(\d.*))?$/i;
const EXPIRY = /expir|maturity/i;
const QUOTED = /^date\b|as ?o[fn]|quote|valuation|close|trade/i;
// When a file was written says nothing about the age of its quotes.
const WRITTEN = /export|generat|print|creat|download|saved|report/i;
const MOST_WORDS = 24;
const LONGEST_TITLE = 300;

export function readTitles(table: Table, layout: Layout): Titles {
  const dates = table.titles.flatMap(({ line, cells }) => {
    const text = cells.join(' ');
    return datesIn(text, table).map(({ label, value }) => ({ line, label, value }));
  });
  const candidates = dates.filter(({ label }) => !EXPIRY.test(label) && !WRITTEN.test(label));
  // Where only headings give the expiries, the first of them stands above the header.
  const heading = namesExpiries(layout)
    ? undefined
    : candidates.findLast(({ label, line }) => !QUOTED.test(label) && recursBelow(line, label, table));
  const stamps = candidates.filter((date) => date !== heading);
  return {
    spot: findSpot(table),
    date:
      stamps.find(({ label }) => QUOTED.test(label)) ??
      stamps.findLast(({ value }) => value.zone) ??
      stamps.at(0),
    expiry: dates.find(({ label }) => EXPIRY.test(label)) ?? heading,
  };
}

export function namesExpiries({ blocks, expiryDate, duration }: Layout): boolean {
  return blocks.every((block) => block.symbol) || Boolean(expiryDate ?? duration ?? blocks[0].term);
}

/** Whether the table has a row like this title: as few cells, and a date after the same words. */
function recursBelow(line: number, label: string, table: Table): boolean {
  const filled = (cells: readonly string[]): string[] => cells.filter(Boolean);
  const { length } = filled(table.titles.find((title) => title.line === line)!.cells);
  return table.lines.some((_, row) => {
    const cells = filled(table.cellsOf(row));
    return cells.length === length && datesIn(cells.join(' '), table).at(0)?.label === label;
  });
}

/** The longest runs of words that are dates, each with the words before it. */
export function datesIn(text: string, table: Table): { label: string; value: DateTime }[] {
  const words = text
    .slice(0, LONGEST_TITLE)
    .split(/\s+|(?<=[a-z][:=])/i, MOST_WORDS)
    .filter(Boolean);
  const found = [];
  let labelStart = 0;
  for (let start = 0; start < words.length; start++) {
    for (let end = Math.min(words.length, start + 8); end > start; end--) {
      const run = words
        .slice(start, end)
        .join(' ')
        .replace(/^\(|[,;.)]+$/g, '');
      // Finding the table's order reads every cell, so it is asked for last.
      const value =
        parseDate(run) ?? (/^\d\d?[-/]\d\d?[-/]/.test(run) ? parseDate(run, table.dateOrder) : undefined);
      if (!value) continue;
      found.push({ label: words.slice(labelStart, start).join(' '), value });
      [labelStart, start] = [end, end - 1];
      break;
    }
  }
  return found;
}

function findSpot(table: Table): Fact<number> | undefined {
  const price = (text = ''): number => {
    const [point, comma] = [parseNumber(text, '.'), parseNumber(text, ',')];
    return Number.isNaN(point) || (comma > 0 && table.decimalMark === ',') ? comma : point;
  };
  for (const { line, cells } of table.titles) {
    for (const [i, cell] of cells.entries()) {
      const parts = SPOT.exec(cell.replace(/^#\s*/, ''));
      const value = parts ? price(parts[1] || parts[2] || cells[i + 1]) : NaN;
      if (value > 0) return { value, line };
    }
  }
  // An unlabelled quote line: the name with its description in brackets, the price, and the day's change.
  const row = table.titles.find(({ cells }) => /^\S{1,20} ?\(.+\)$/.test(cells[0]) && price(cells[1]) > 0);
  return row && { value: price(row.cells[1]), line: row.line };
}
