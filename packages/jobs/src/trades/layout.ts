// What each column of a table of trades means.
import { type Column, plainName, type Table } from '@kolmo/io';
import { InputError } from '@kolmo/kernel/errors';
import { didYouMean, quote } from '@kolmo/kernel/messages';
import { type Header, headerOf, isBlank } from './cells.js';
import { catalogues, PARTS } from './fields.js';
import { type Said, saidBy, saidIn } from './words.js';

/** A column's meaning: a field such as `product.strike`, `quantity`, `multiplier`, or `WORDS`. */
export interface Use extends Header {
  readonly column: Column;
  readonly meaning: string;
}

/** Of a column that tells the type, the right, the side or the direction. */
export const WORDS = 'words';
export const inWords = (meaning: string): string => (meaning === WORDS ? 'type, right or side' : meaning);

const OTHER_NAMES: Readonly<Record<string, string>> = {
  [WORDS]:
    'type product producttype optiontype opttype tradetype instrumenttype style exercisestyle optionstyle exercisetype right ' +
    'cp pc callput putcall callorput putorcall cpflag side direction buysell bs longshort payrec payreceive ' +
    'payerreceiver barriertype',
  'product.strike': 'k strikeprice strikepx strikerate exerciseprice fixedrate',
  'product.expiry':
    't expirydate expiration expirationdate exp expdate expires tte dte timetoexpiry daystoexpiry',
  'product.maturity': 'maturitydate timetomaturity ttm enddate',
  'product.start': 'startdate effectivedate',
  'product.every': 'frequency freq',
  'product.tenor': 'swaptenor',
  'product.barrier': 'barrierlevel',
  'product.cash': 'payout cashamount',
  'product.notional': 'nominal principal facevalue',
  'product.exerciseTimes': 'exercisedates',
  'product.fixings': 'fixingdates',
  'product.observations': 'observationdates',
  'market.spot': 's s0 spotprice underlyingprice stockprice',
  'market.rate': 'r interestrate riskfreerate riskfree',
  'market.dividendYield': 'q divyield divyld dividendrate',
  'model.volatility': 'vol iv impliedvol impliedvolatility sigma',
  'model.correlation': 'corr correl',
  'model.type': 'model',
  'method.type': 'method',
  quantity: 'qty position contracts lots units',
  multiplier: 'contractsize lotsize',
};
/** These may as well hold a name, so their cells decide. */
const MAYBE_WORDS = ['instrument', 'option', 'kind', 'exercise', 'position'];
/** Usual columns that only look like a field. */
const BYSTANDERS = new Set(
  'date trade trader name note notes status price delta gamma vega theta rho line error reason paths steps book desk pv id parrate dividendrho settlementdate sector size time base source'.split(
    ' ',
  ),
);
/** A name that holds one of these words was probably meant for its field. */
const TELLING_WORDS = new Set(
  'strike expiry expiration maturity vol volatility spot barrier quantity qty notional dividend div yield rate'.split(
    ' ',
  ),
);
export const UNDERLYINGS = /^(?:underl(?:ying|ier)(?:s|symbol|ticker|name)?|ticker|symbol|stock)$/;
const GREEKS_TOO = ['rho', 'theta'];

export interface Guide {
  readonly market?: { readonly spot?: unknown } | undefined;
  readonly product?: { readonly type?: unknown } | undefined;
  readonly model?: { readonly type?: unknown; readonly parameters?: unknown } | undefined;
  /** The user's own meanings by column name. */
  readonly columns?: Readonly<Record<string, string | null>> | undefined;
  /** Columns that the caller reads itself, unless they are fields. */
  readonly others?: readonly string[] | undefined;
}

/** Every meaning by its plain names. Only the models in use lend their parameters' names. */
function meaningsFor(table: Table, { model }: Guide): Map<string, string> {
  const named = new Set((table.find('model') ?? table.find('model.type'))?.cells.map(plainName));
  const meanings = new Map<string, string>();
  const add = (meaning: string, names: readonly string[]): void => {
    for (const name of [meaning, ...names].map(plainName))
      if (!meanings.has(name)) meanings.set(name, meaning);
  };
  for (const part of PARTS) {
    for (const [type, fields] of catalogues()[part]) {
      const isInUse = part !== 'model' || type === model?.type || named.has(plainName(type));
      for (const field of fields.keys()) add(`${part}.${field}`, isInUse ? [field] : []);
    }
  }
  for (const name of Object.keys(model?.parameters ?? {})) add(`model.parameters.${name}`, [name]);
  add('model.volatility', ['volatility']);
  for (const [meaning, names] of Object.entries(OTHER_NAMES)) add(meaning, names.split(' '));
  meanings.delete(WORDS);
  const spoken = ['product.right', 'product.side', 'product.barrierType'];
  return new Map([...meanings].map(([name, meaning]) => [name, spoken.includes(meaning) ? WORDS : meaning]));
}

const usualMeanings = new WeakMap<Table, Map<string, string>>();

/** The field that a column of this name would fill, such as `market.spot`. */
export function meaningOf(name: string, table: Table): string | undefined {
  if (!usualMeanings.has(table)) usualMeanings.set(table, meaningsFor(table, {}));
  return usualMeanings.get(table)!.get(plainName(name));
}

export const toCarry = ({ name }: Column): string =>
  `To carry it through unread, add "columns": { ${JSON.stringify(name)}: null } to the job`;

function chosenMeanings(
  table: Table,
  guide: Guide,
  meanings: ReadonlyMap<string, string>,
): Map<Column, string | null> {
  const entries = Object.entries(guide.columns ?? {}).flatMap(([name, field]) => {
    const meaning = field === null ? null : meanings.get(plainName(field));
    if (meaning === undefined) {
      const hint = didYouMean(field!, [...meanings.keys()]);
      const message = `columns.${name} must name a field such as "strike" or "model.rho", or be null, got ${quote(field)}. ${hint}`;
      throw new InputError(message.trim(), { field: `columns.${name}` });
    }
    // One job may serve tables with and without a column that it does not read.
    const column = meaning === null ? table.find(name) : table.column(name);
    return column ? [[column, meaning] as const] : [];
  });
  return new Map(entries);
}

function guessedMeaning(
  column: Column,
  { stem }: Header,
  meanings: ReadonlyMap<string, string>,
): string | undefined {
  // As an instrument, A is a ticker.
  const isWord = (cell: string): boolean =>
    (stem !== 'instrument' || cell.length > 3) && !!saidBy(cell, stem);
  if (MAYBE_WORDS.includes(stem) && column.sample().some(isWord)) return WORDS;
  const meaning = meanings.get(stem);
  if (!meaning || !GREEKS_TOO.includes(stem)) return meaning;
  throw column.headerError(
    `${column.label} could be a Greek or the model's parameter. Name it ${meaning} to set the parameter. ${toCarry(column)}`,
  );
}

/** Tells the meanings that the table's products could use, and that no column has. */
function openMeanings(uses: readonly Use[], { product }: Guide): (meaning: string) => boolean {
  const spoken = uses.filter(({ meaning }) => meaning === WORDS);
  const said = spoken.flatMap(({ column, stem }) => [...saidIn(column.cells, stem).values()]);
  const types = new Set(['barrier', product?.type, ...said.map((one) => one?.type)]);
  const fields = [...types].flatMap((type) => [
    ...(catalogues()
      .product.get(type as string)
      ?.keys() ?? []),
  ]);
  const taken = new Set(uses.map(({ meaning }) => meaning));
  return (meaning) => {
    const [part, field] = meaning.split('.');
    // The method decides how well a trade is priced, not which trade it is.
    if (part === 'method') return false;
    return meaning === WORDS || (!taken.has(meaning) && (part !== 'product' || fields.includes(field)));
  };
}

/** Refuses a column that was probably meant for a field that no other column fills. */
function checkUnknown(
  column: Column,
  isOpen: (meaning: string) => boolean,
  meanings: ReadonlyMap<string, string>,
): void {
  const { stem } = headerOf(column);
  if (BYSTANDERS.has(stem) || MAYBE_WORDS.includes(stem) || column.cells.every(isBlank)) return;
  const sample = column.sample();
  // Under "Underlying", numbers may be spots, but tickers are not.
  const couldHold = (meaning: string): boolean =>
    meaning === WORDS
      ? sample.some((cell) => saidBy(cell))
      : /^(?:product|model)\./.test(meaning) || sample.some((cell) => /^\P{L}/u.test(cell));
  const names = [...meanings]
    .filter(([name, meaning]) => name.length > 2 && isOpen(meaning) && couldHold(meaning))
    .map(([name]) => name);
  const words = column.name.split(/[^\p{L}]+|(?<=\p{Ll})(?=\p{Lu})/u).map(plainName);
  const near = [stem, ...words.filter((word) => TELLING_WORDS.has(word))].map((word) => {
    const [, name] = /"(.*)"/.exec(didYouMean(word, names)) ?? [];
    // A whole word is no misspelling: "vol" beside a volatility column does not stand for "volOfVol".
    return meanings.has(word) && name !== word ? undefined : name;
  });
  const name = near.find(Boolean);
  if (name === undefined) return;
  const meaning = meanings.get(name)!;
  const field = meaning === WORDS ? name : meaning.split('.').at(-1)!;
  throw column.headerError(
    `${column.label} is not a field, but looks like ${quote(field)}. If it is, rename it. ${toCarry(column)}`,
  );
}

const topicsOf = (said: Said | undefined): string[] =>
  Object.keys(said ?? {}).map((topic) => (topic.startsWith('is') ? 'type' : topic));

/** Refuses an unread column of words such as American or Sell, if no other column tells the same kind of thing. */
function checkUnreadWords(unknown: readonly Column[], uses: readonly Use[]): void {
  const told = uses
    .filter(({ meaning }) => meaning === WORDS)
    .flatMap(({ column, stem }) => [...saidIn(column.cells, stem).values()].flatMap(topicsOf));
  for (const column of unknown) {
    const cells = [...new Set(column.sample())].filter((cell) => !isBlank(cell));
    const said = cells.map((cell) => saidBy(cell));
    const isWords = said.every(Boolean) && (cells.length > 1 || cells[0]?.length > 2);
    const topic = isWords && said.flatMap(topicsOf).find((one) => !told.includes(one));
    if (!topic || BYSTANDERS.has(headerOf(column).stem)) continue;
    throw column.headerError(
      `${column.label} is not a field, but has words such as ${quote(cells[0])}. If they describe the trades, name it ${quote(topic)}. ${toCarry(column)}`,
    );
  }
}

/** Several underlyings cannot share the job's one spot. An option's symbol starts with its underlying's. */
function checkUnderlyings(unknown: readonly Column[], uses: readonly Use[], { market }: Guide): void {
  if (typeof market?.spot !== 'number' || uses.some(({ meaning }) => meaning === 'market.spot')) return;
  for (const column of unknown.filter((one) => UNDERLYINGS.test(headerOf(one).stem))) {
    const names = column.cells.flatMap((cell) =>
      isBlank(cell) ? [] : (/^\p{L}+/u.exec(cell)?.[0].toUpperCase() ?? []),
    );
    const other = names.find((name) => name !== names[0]);
    if (!other) continue;
    throw column.headerError(
      `${column.label} has both ${names[0]} and ${other}, but there is only the job's spot. Add a column named "spot". ${toCarry(column)}`,
    );
  }
}

/** The columns that are read. All others are only carried through. */
export function layoutOf(table: Table, guide: Guide): Use[] {
  const meanings = meaningsFor(table, guide);
  const chosen = chosenMeanings(table, guide, meanings);
  const claimed = new Set(chosen.values());
  const uses: Use[] = [];
  const unknown: Column[] = [];
  for (const column of table.columns) {
    const header = headerOf(column);
    const meaning = chosen.has(column) ? chosen.get(column) : guessedMeaning(column, header, meanings);
    if (meaning === undefined && !guide.others?.some((name) => plainName(name) === header.stem))
      unknown.push(column);
    if (!meaning || (meaning !== WORDS && !chosen.has(column) && claimed.has(meaning))) continue;
    const rival = meaning !== WORDS && uses.find((use) => use.meaning === meaning)?.column;
    if (!rival) uses.push({ column, meaning, ...header });
    else if (rival.cells.some((cell, row) => cell !== column.cells[row])) {
      throw column.headerError(
        `${rival.label} already gives ${meaning}, and ${column.label} differs. ${toCarry(column)}`,
      );
    }
  }
  const isOpen = openMeanings(uses, guide);
  for (const column of unknown) checkUnknown(column, isOpen, meanings);
  checkUnreadWords(unknown, uses);
  checkUnderlyings(unknown, uses, guide);
  if (uses.length > 0) return uses;
  throw table.error(
    `no column is a field of a trade, such as type, strike or expiry. ${table.describeColumns()}`,
  );
}
