import { type Column, isNumber, parseNumber, type Table } from '@kolmo/io';
import { didYouMean, list, quote } from '@kolmo/kernel/messages';
import type { InputError } from '@kolmo/kernel/errors';
import { groupBy, median, mostly } from '../tables/collections.js';
import { bareName, type Meaning, meaningOf, type Role, sideNamed } from '../tables/roles.js';
import { symbolReader } from './symbols.js';
import { holdsDates, holdsDurations, type Term, termsInHeader } from '../tables/terms.js';
import type { Right } from './types.js';

/** Columns that give one quote per row. Calls and puts side by side are two blocks; a matrix has one per column. */
export interface Block {
  readonly bid?: Column | undefined;
  readonly ask?: Column | undefined;
  readonly mid?: Column | undefined;
  readonly symbol?: Column | undefined;
  readonly right?: Right | undefined;
  /** From the column's name, in a matrix. */
  readonly term?: Term;
  readonly strike?: number;
}

export interface Layout {
  readonly blocks: readonly Block[];
  /** What the names say that the quotes are. A matrix does not say. */
  readonly unit: 'price' | 'volatility' | 'unnamed';
  readonly strike: Column | undefined;
  readonly isStrikeRelative: boolean;
  readonly expiryDate: Column | undefined;
  readonly duration: Column | undefined;
  readonly date: Column | undefined;
  readonly right: Column | undefined;
  readonly underlying: Column | undefined;
  readonly optionClass: Column | undefined;
  readonly premiumCurrency: Column | undefined;
  /** The columns of numbers that have a role, best first. */
  readonly numeric: (role: Role) => Column[];
}

/** The quotes that a file is read for, best first. Trades come late because they may be days old. */
const SOURCES: readonly { unit: 'price' | 'volatility'; bid?: Role; ask?: Role; mid?: Role }[] = [
  { unit: 'price', bid: 'bid', ask: 'ask' },
  { unit: 'price', mid: 'mid' },
  { unit: 'volatility', bid: 'bidVolatility', ask: 'askVolatility' },
  { unit: 'volatility', mid: 'volatility' },
  { unit: 'price', mid: 'last' },
  { unit: 'volatility', mid: 'vol' },
];

const holdsNumbers = (column: Column): boolean => mostly(column.sample(), isNumber);

const isInPercent = (column: Column): boolean => column.showsPercent || /%/.test(column.name + column.unit);

const isEmpty = (column: Column): boolean => column.sample(1).length === 0;

/** Two names mean one thing to one vendor and another to the next. */
function byCells(meaning: Meaning, table: Table): Meaning[] {
  const { column, role } = meaning;
  const sample = column.sample();
  const isFixed = sample.length > 3 && sample.every((cell) => cell === sample[0]);
  if (isFixed && bareName(column.name) === 'price') return [{ column, role: 'spot', rank: Infinity }];
  const isVolume =
    role === 'vol' &&
    sample.every((cell) => /^\d+$/.test(cell)) &&
    table.names.some((name) => /^(?:oi|openint(?:erest)?)$/.test(bareName(name)));
  return isVolume ? [] : [meaning];
}

/** Finds what each column means, from its name and its cells. */
export function findLayout(table: Table, notes: string[]): Layout {
  const readSymbol = symbolReader();
  const symbols = table.columns.filter((column) => mostly(column.sample(), readSymbol));
  const meanings = table.columns
    .filter((column) => !symbols.includes(column))
    .flatMap((column) => meaningOf(column) ?? [])
    .flatMap((meaning) => byCells(meaning, table))
    .sort((a, b) => a.rank - b.rank);
  const named = (role: Role): Column[] =>
    meanings.filter((one) => one.role === role).map((one) => one.column);
  const numeric = (role: Role): Column[] => named(role).filter(holdsNumbers);
  const strike = numeric('strike').at(0) ?? numeric('moneyness').at(0);

  const shared = {
    strike,
    isStrikeRelative: strike !== undefined && (numeric('strike').length === 0 || isInPercent(strike)),
    expiryDate: named('expiry').find(holdsDates),
    duration: named('expiry').find(holdsDurations),
    date: named('date').find(holdsDates),
    right: findRightColumn(table, named('right')),
    underlying: named('underlying').find(
      (column) => bareName(column.name) === 'secid' || !holdsNumbers(column),
    ),
    optionClass: named('optionClass').at(0),
    premiumCurrency: named('premiumCurrency').at(0),
    numeric,
  };
  const quoted = meanings.filter(({ column }) => holdsNumbers(column) || isEmpty(column));
  refuseMisspeltSide(quoted, table);
  const sides = findSides(quoted, table, symbols, strike, notes);
  if (!sides) {
    const layout: Layout = { ...shared, ...findMatrix(table, shared, notes), unit: 'unnamed' };
    const used = new Set([layout.strike, layout.expiryDate, layout.duration, ...layout.blocks.map(valuesOf)]);
    const unread = table.columns.filter(
      (column) => !used.has(column) && !meaningOf(column) && holdsNumbers(column),
    );
    if (unread.length > 0)
      notes.push(`Skipped ${list(unread.map((column) => column.label))}: not an expiry or a strike.`);
    return layout;
  }
  if (!strike && symbols.length === 0) throw missingColumn(table, 'strikes or contract symbols', ['strike']);
  return { ...shared, ...sides };
}

const slipFor = (table: Table, names: readonly string[]): Column | undefined =>
  table.columns.find((column) => !meaningOf(column) && didYouMean(column.name, names));

export function missingColumn(table: Table, what: string, names: readonly string[], advice = ''): InputError {
  const slip = slipFor(table, names);
  const hint = slip
    ? `There is ${quote(slip.name)}. ${didYouMean(slip.name, names)}`
    : advice + table.describeColumns();
  return table.error(`no column holds ${what}, under a name such as ${quote(names[0])}. ${hint}`);
}

/** A slip in the name of the bids or asks must not send the reader on to stale trades. */
function refuseMisspeltSide(meanings: readonly Meaning[], table: Table): void {
  const absent = ['bid', 'ask'].filter((side) => !meanings.some(({ role }) => role === side));
  const slip = absent.length === 1 && slipFor(table, absent);
  if (slip && holdsNumbers(slip)) throw missingColumn(table, `${absent[0]}s`, absent);
}

/** The right that a cell of this column spells. */
export function rightReader(column: Column): (cell: string) => Right | undefined {
  const name = bareName(column.name);
  const [yes, no] = name === 'isput' ? (['put', 'call'] as const) : (['call', 'put'] as const);
  const isFlag = name.startsWith('is');
  return (cell) => {
    const number = /^true$/i.test(cell) ? 1 : /^false$/i.test(cell) ? 0 : parseNumber(cell.replace(',', '.'));
    if (Number.isNaN(number)) return sideNamed(cell);
    return number === 1 ? yes : number === (isFlag ? 0 : -1) ? no : undefined;
  };
}

function findRightColumn(table: Table, named: readonly Column[]): Column | undefined {
  const isCoded = (column: Column): boolean => {
    const sample = column.sample();
    // Codes such as 1 and 2 differ between vendors, so only 1 and -1 are read.
    return mostly(sample, rightReader(column)) && sample.filter(isNumber).every(rightReader(column));
  };
  const isSpelt = (column: Column): boolean =>
    mostly(column.sample(), (cell) => cell.length > 2 && sideNamed(cell));
  return named.find(isCoded) ?? table.columns.find(isSpelt);
}

function findSides(
  meanings: readonly Meaning[],
  table: Table,
  symbols: readonly Column[],
  strike: Column | undefined,
  notes: string[],
): Pick<Layout, 'blocks' | 'unit'> | undefined {
  const best = (role: Role | undefined, side: Right | undefined): Column[] => {
    const found = meanings.filter((one) => one.role === role && one.side === side);
    const name = found.length > 0 && bareName(found[0].column.name);
    return found.map((one) => one.column).filter((column) => bareName(column.name) === name);
  };
  for (const { unit, ...roles } of SOURCES) {
    const blocksOf = (right: Right | undefined): Block[] => {
      const [bids, asks, mids] = [roles.bid, roles.ask, roles.mid].map((role) => best(role, right));
      if (roles.mid) return mids.every(isEmpty) ? [] : mids.map((mid) => ({ mid, right }));
      if (bids.every(isEmpty) || asks.every(isEmpty)) return [];
      if (bids.length !== asks.length) {
        throw table.error(`there are ${bids.length} columns of bids and ${asks.length} of asks.`);
      }
      return bids.map((bid, i) => ({ bid, ask: asks[i], right }));
    };
    let blocks = [...blocksOf('call'), ...blocksOf('put')];
    if (blocks.length === 0) blocks = blocksOf(undefined);
    if (blocks.length === 0) continue;
    if (blocks.length > 2)
      throw table.error(`${quote(valuesOf(blocks[0]).name)} names more than two columns.`);
    if (roles.mid === 'last')
      notes.push('The quotes are last trades, which may be stale: there is no bid and ask.');
    else if (roles.mid)
      notes.push(`The quotes are from ${valuesOf(blocks[0]).label}, without a bid and ask.`);
    if (blocks.length === 1) {
      // Without a twin for calls, the P of "BidP" more likely stands for "price".
      const right = /call|put/i.test(valuesOf(blocks[0]).name) ? blocks[0].right : undefined;
      return { unit, blocks: [{ ...blocks[0], right, symbol: symbols.at(0) }] };
    }
    return { unit, blocks: pairUp(blocks, table, symbols, strike, notes) };
  }
  return undefined;
}

export function valuesOf(block: Block): Column {
  return (block.ask ?? block.mid)!;
}

/** Gives each of two blocks its right and its symbols. */
function pairUp(
  blocks: readonly Block[],
  table: Table,
  symbols: readonly Column[],
  strike: Column | undefined,
  notes: string[],
): Block[] {
  const readSymbol = symbolReader();
  const bySide = groupBy(symbols, (column) => column.sample().map(readSymbol).find(Boolean)?.right);
  const markers = [
    [...bySide.keys()],
    table.names.filter((name) => name.length > 2).map(sideNamed),
    table.titles.at(-1)?.cells.map(sideNamed) ?? [],
  ];
  const orders = markers.map((sides) => [...new Set(sides)].filter((side) => side !== undefined));
  const order = blocks[0].right
    ? blocks.map((block) => block.right!)
    : (orders.find((sides) => sides.length === 2) ?? orderByPrices(blocks, table, strike, notes));
  return blocks.map((block, i) => ({ ...block, right: order[i], symbol: bySide.get(order[i])?.[0] }));
}

/** A call less a put falls as the strike rises. */
function orderByPrices(
  blocks: readonly Block[],
  table: Table,
  strike: Column | undefined,
  notes: string[],
): Right[] {
  const [left, right] = blocks.map((block) => valuesOf(block).tryNumbers().values);
  const strikes = strike?.tryNumbers().values ?? new Float64Array();
  const gap = (row: number): number => left[row] - right[row];
  const slopes = strikes.map((_, row) => (gap(row + 1) - gap(row)) / (strikes[row + 1] - strikes[row]));
  const slope = median(slopes.filter(Number.isFinite));
  if (!(Math.abs(slope) > 0.3)) {
    const name = valuesOf(blocks[0]).name;
    throw table.error(`two columns are named ${quote(name)}. Name them "Call ${name}" and "Put ${name}".`);
  }
  notes.push(
    `The calls are on the ${slope < 0 ? 'left' : 'right'}, to judge by how prices move with the strike.`,
  );
  return slope < 0 ? ['call', 'put'] : ['put', 'call'];
}

/** Strikes down the side and expiries along the top, or the other way round. */
function findMatrix(
  table: Table,
  found: Pick<Layout, 'strike' | 'expiryDate' | 'duration' | 'isStrikeRelative'>,
  notes: string[],
): Pick<Layout, 'blocks'> & Partial<Layout> {
  const [corner] = table.columns;
  const isCorner = /^$|[/\\]/.test(corner.name);
  const isTransposed =
    isCorner && (holdsDates(corner) || !holdsNumbers(corner)) && !/^(?:strike|k)/i.test(corner.name);
  const strike = found.strike ?? (isCorner && !isTransposed ? corner : undefined);
  if (strike) {
    const blocks = [...termsInHeader(table.columns, notes)].map(([mid, term]) => ({ mid, term }));
    if (blocks.length > 0)
      return { blocks, strike, isStrikeRelative: found.isStrikeRelative || isInPercent(strike) };
  } else if (found.expiryDate || found.duration || isTransposed) {
    const columns = table.columns.filter(({ name }) => isNumber(name));
    const blocks = columns.map((mid) => ({ mid, strike: parseNumber(mid.name, table.decimalMark) }));
    const expiries = isTransposed ? { [holdsDates(corner) ? 'expiryDate' : 'duration']: corner } : {};
    if (blocks.length > 0) return { blocks, ...expiries, isStrikeRelative: columns[0].name.includes('%') };
  }
  throw missingColumn(table, 'quotes (a bid needs its ask)', ['bid', 'ask', 'price', 'volatility']);
}
