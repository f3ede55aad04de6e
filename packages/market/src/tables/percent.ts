import type { Column } from '@kolmo/io';
import { list } from '@kolmo/kernel/messages';
import { median, range, show } from './collections.js';

/** The largest, unless all are small: the long end of a curve of decimals may pass 0.1. */
function typicalRate(values: number[]): number {
  const sizes = values.map(Math.abs);
  const [, largest] = range(sizes);
  return largest > 0.2 ? largest : median(sizes);
}

/** Typical values up to `decimal` can only be decimals, and from `percent` on only percentages. */
const KINDS = {
  rates: { decimal: 0.1, percent: 1, typical: typicalRate },
  volatilities: {
    decimal: 2.5,
    percent: 4,
    typical: (values: number[]) => median(values.filter((value) => value > 0)),
  },
};

/** What to divide the values of these columns by to get decimals: 1, 100, or 10,000 for basis points. */
export function percentDivisor(
  kind: keyof typeof KINDS,
  columns: readonly Column[],
  values: number[],
  notes: string[],
): number {
  // Cells with a percent sign are decimals once they are read.
  if (columns.some((column) => column.showsPercent)) return 1;
  const header = columns.map(({ name, unit }) => `${name} ${unit}`).join(' ');
  if (/decimal/i.test(header)) return 1;
  if (/\bbps?\b|_bps?\b|basis ?points/i.test(header)) {
    if (kind === 'rates') return 10_000;
    throw columns[0].headerError(
      `${columns[0].label} is in basis points, as normal volatilities are. A chain needs Black volatilities`,
    );
  }
  const { decimal, percent, typical } = KINDS[kind];
  const level = typical(values);
  const isLabelled = /%|percent|pct/i.test(header);
  if (isLabelled || level >= percent) {
    notes.push(
      `The ${kind} in ${columns.length > 2 ? 'the table' : list(columns.map((column) => column.label))} were read as percentages.`,
    );
    return 100;
  }
  if (!(level > decimal)) return 1;
  throw columns[0].headerError(
    `${kind} around ${show(level, 3)} in ${columns[0].label} could be decimals or percentages. ` +
      'Add "(decimal)" or "(%)" to its name',
  );
}
