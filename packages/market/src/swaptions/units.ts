// Whether volatilities are lognormal or normal, and in what unit they and the strikes are written.
import { type Column, isMissing, type Table } from '@kolmo/io';
import { InputError } from '@kolmo/kernel/errors';
import { quote } from '@kolmo/kernel/messages';
import { median, range, show } from '../tables/collections.js';
import { percentDivisor } from '../tables/percent.js';
import type { Layout } from './layout.js';
import type { SwaptionOptions, SwaptionQuoting } from './types.js';

type Kind = NonNullable<SwaptionOptions['quoting']>;

const BASIS_POINTS = /(?<![a-z])bps?(?![a-z])|basis ?points|bpvol|bp\b/i;
const PERCENT = /%|percent|pct/i;
const PER_DAY = /(?:bps?|points) ?(?:\/|per|a) ?day|daily (?:bps?|basis)\b/i;

function kindNamedIn(text: string): Kind | undefined {
  const isLognormal = /log.?norm|black|shifted|(?<![a-z])ln(?![a-z])/i.test(text);
  const isNormal =
    /(?<!log.?)normal(?!i[sz])|bachelier|(?<![a-z])nvol/i.test(text) || BASIS_POINTS.test(text);
  return isLognormal === isNormal ? undefined : isNormal ? 'normal' : 'lognormal';
}

/** By the median of a whole file. Without a unit, 0.3 may be 30% or 0.3%, and 70 may be 70% or 70 basis points. */
function kindByLevel(level: number, isDecimal: boolean, header: string): Kind | undefined {
  const isPercent = !isDecimal && PERCENT.test(header);
  if (level < (isPercent ? 3 : 0.03)) return 'normal';
  return isDecimal || isPercent ? 'lognormal' : undefined;
}

function divisorOf(kind: Kind, level: number, header: string): number {
  if (kind === 'normal' && BASIS_POINTS.test(header)) return 10_000;
  if (PERCENT.test(header)) return 100;
  if (kind === 'lognormal') return level > 3 ? 100 : 1;
  return level > 4 ? 10_000 : level > 0.05 ? 100 : 1;
}

function shiftOf(layout: Layout, given: number | undefined, notes: string[]): number | undefined {
  const column = layout.named('shift');
  if (given !== undefined || !column) return given;
  const values = Array.from(column.tryNumbers().values);
  const [least, greatest] = range(values);
  if (least < greatest) throw column.headerError(`${column.label} has several shifts, and a fit takes one`);
  return least === greatest ? least / percentDivisor('rates', [column], [least], notes) : undefined;
}

export function quotingOf(
  table: Table,
  layout: Layout,
  volatilities: readonly number[],
  options: SwaptionOptions,
  notes: string[],
): { quoting: SwaptionQuoting; divisor: number } {
  const columns = layout.series.map(({ column }) => column);
  const labels = layout.named('quoting');
  const kinds = [...new Set(labels?.cells)].filter(kindNamedIn);
  if (new Set(kinds.map(kindNamedIn)).size > 1)
    throw labels!.headerError(`${labels!.label} has both lognormal and normal volatilities. Keep one kind`);
  const own = columns.length === 1 ? columns : [table.columns[0], ...columns];
  const header = [...own.map(({ name, unit }) => `${name} ${unit}`), ...kinds].join(' ');
  const titles = table.titles.flatMap(({ cells }) => cells).join(' ');
  const words = [header, titles, table.name.split(/[/\\]/).at(-1)!];
  if (PER_DAY.test(words.join(' ')))
    throw new InputError(
      `${table.name} has volatilities in basis points a day. Make them yearly: multiply by the root of the days in your year, such as 252.`,
    );
  const isDecimal = columns.some((column) => column.showsPercent) || /decimal/i.test(header);
  const level = median(volatilities);
  const shift = shiftOf(layout, options.shift, notes);

  const stated = options.quoting ?? (shift ? 'lognormal' : words.map(kindNamedIn).find(Boolean));
  const kind = stated ?? kindByLevel(level, isDecimal, header);
  if (!kind) {
    const message = `${table.name} has volatilities around ${show(level, 3)}, which could be lognormal or normal. Say which with --quoting.`;
    throw new InputError(message, { field: 'quoting' });
  }
  if (kind === 'normal' && options.shift)
    throw new InputError('shift is for lognormal volatilities, but these are normal.', { field: 'shift' });
  if (kind === 'lognormal' && shift === undefined && /(?<!un)shifted/i.test(words.join(' ')))
    throw new InputError(`${table.name} has shifted volatilities. Give their shift with --shift.`, {
      field: 'shift',
    });
  const divisor = isDecimal ? 1 : divisorOf(kind, level, header);
  const unit = { 1: 'decimals', 100: 'percentages', 10_000: 'basis points' }[divisor];
  notes.push(`The volatilities were read as ${kind}, in ${unit}${stated ? '' : ', going by their size'}.`);
  return {
    quoting: kind === 'normal' ? { type: 'bachelier' } : { type: 'black', ...(shift && { shift }) },
    divisor,
  };
}

/** By row: the field to add to a quote, or why the cell is not a strike. */
export type Strikes = (row: number) => { strike: number } | { strikeOffset: number } | string | undefined;

/** No strike is this many percent, and no offset so few basis points. */
const LEAST_BASIS_POINTS = 20;

function decimals(column: Column, values: number[], notes: string[]): number {
  const [, largest] = range(values.map(Math.abs));
  if (largest < LEAST_BASIS_POINTS) return percentDivisor('rates', [column], values, notes);
  notes.push(`The numbers in ${column.label} were read as basis points.`);
  return 10_000;
}

export function strikesOf({ named }: Layout, notes: string[]): Strikes {
  const column = named('strike') ?? named('strikeOffset');
  if (!column) return () => undefined;
  const { values } = column.tryNumbers();
  const numbers = Array.from(values).filter((value) => !Number.isNaN(value));
  const divisor = decimals(column, numbers, notes);
  const isOffset = column !== named('strike') || (divisor === 10_000 && range(numbers)[0] <= 0);
  if (numbers.length > 0)
    notes.push(
      `The strikes in ${column.label} were read as ${isOffset ? 'offsets from the par rate' : 'rates'}.`,
    );
  return (row) => {
    const [value, cell] = [values[row] / divisor, column.cells[row]];
    if (!Number.isNaN(value)) return isOffset ? { strikeOffset: value } : { strike: value };
    return isMissing(cell) || /^atmf?$|^at.the.money$/i.test(cell)
      ? undefined
      : `${column.label} has ${quote(cell)}, which is not a strike`;
  };
}
