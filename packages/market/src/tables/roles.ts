import { type Column, plainName } from '@kolmo/io';
import type { Right } from '../chain/types.js';

const VOL = '(?:iv|imp(?:l|lied)?vol(?:atility)?|vol(?:atility)?|sigma)';
const IMPLIED_VOL = '(?:iv|(?:imp(?:l|lied)?|black|bs|market|mkt)vol(?:atility)?|volatility|sigma)';
const PRICE = '(?:price|pric|px|premium)';
const EXPIRY = '(?:exp(?:iry|ir|iration|ire|ires)?|xpry|mat(?:urity)?)';
const UNDERLYING = '(?:underlying|undrlyg|und|stock|stk|index|spot)';
const UNIT = '(?:in)?(?:(?:calendar|trading|business)?days|years|yrs|months|weeks|hours|minutes)';

/** For each meaning, the column names that have it, without case or punctuation. Earlier patterns win. */
const NAMES = {
  strike: [
    `(?:option|impl)?(?:strike|strk)(?:${PRICE}|pr)?|exercise${PRICE}|strikes`,
    'basispreis|ausubungspreis|prixdexercice',
    'k|x',
  ],
  moneyness: ['(?:spot)?moneyness|relativestrike'],
  expiry: [
    `(?:option)?${EXPIRY}(?:date|dt|day)?(?:time(?:stamp)?)?|exdate|expiries|maturities|lasttradedateorcontractmonth`,
    'verfall(?:s?tag|s?datum|stermin)?|falligkeit|echeance',
    `(?:t|time|${UNIT})(?:to|until|2)?${EXPIRY}(?:${UNIT})?|(?:${EXPIRY}|t|time|tenor|term)${UNIT}`,
    `dte|yte|tte|ttm|tau|t|tenor|term|yearfrac(?:tion)?|${UNIT}|laufzeit`,
  ],
  date: [
    '(?:quote|data|val(?:uation)?|asof|pricing|snapshot|obs(?:ervation)?|business)(?:date|dt|day|(?:date|read)?time)|asof',
    'date|datum|handelstag|tradedate|traddt|(?:creation|quote)?timestamp|datetime',
  ],
  right: [
    '(?:option|opt|contract)?(?:right|typ|type|kind|side|class)|cpflag|cp|pc|callput|putcall|flag|optntp|art|iscall|isput',
  ],
  underlying: ['underlying(?:symbol|ticker)?|secid', 'ticker|tckrsymb|(?:act)?symbol'],
  optionClass: ['(?:option)?root|tradingclass|amsettlement'],
  spot: [
    `spot${PRICE}?|s0|index(?:${PRICE}|level)`,
    `(?:active)?${UNDERLYING}(?:${PRICE}|last|close|mid|value|level)?(?:eod|\\d{4})?|s`,
  ],
  forward: [`(?:implied)?(?:forward|fwd|futures?)${PRICE}?|f`],
  rate: ['(?:riskfree|interest|zero|rf)(?:rate)?|i?rate|r'],
  discount: ['discount(?:factor)?|df'],
  dividendYield: ['div(?:idend)?(?:yield|rate)|q'],
  dividendDiscount: ['div(?:idend)?(?:discount|factor|discountfactor)'],
  premiumCurrency: [`(?:${PRICE}|quote)(?:currency|ccy|unit)`],
  bid: [`(?:best|option|close|closing)?bid${PRICE}?|${PRICE}bid|geld(?:kurs)?|achat`, 'bid(?:eod|\\d{4})'],
  ask: [
    `(?:best|option|close|closing)?(?:ask|offer)${PRICE}?|${PRICE}(?:ask|offer)|brief(?:kurs)?|vente`,
    'ask(?:eod|\\d{4})',
  ],
  mid: [
    `(?:option)?(?:mid|midpoint|mark)${PRICE}?|${PRICE}mid`,
    `(?:option|market|mkt)?${PRICE}|optionvalue|quote|preis|prix`,
    `(?:daily)?(?:settle(?:m|ment)?|sttlm)(?:${PRICE}|pr)?|(?:tagl(?:icher)?)?abrechnungspreis`,
  ],
  last: [
    `last(?:sale|trade|traded)?${PRICE}?|${PRICE}last|ltp|clos(?:e|ing)${PRICE}?|clspric|schlusskurs|letzter(?:preis|kurs)`,
  ],
  bidVolatility: [`bid${VOL}|${VOL}bid`],
  askVolatility: [`(?:ask|offer)${VOL}|${VOL}(?:ask|offer)`],
  volatility: [`(?:mid|mark)${VOL}|${VOL}(?:mid|mark)`, `${IMPLIED_VOL}(?:calibrated)?`],
  // "Vol" is the volume in most files, so it is a volatility only where nothing else is quoted.
  vol: ['vols?'],
};

export type Role = keyof typeof NAMES;

export interface Meaning {
  readonly column: Column;
  readonly role: Role;
  /** Lower is better, among the columns that have one role. */
  readonly rank: number;
  /** From a name such as `call_bid`. */
  readonly side?: Right | undefined;
}

const PATTERNS = Object.entries(NAMES).flatMap(([role, patterns]) =>
  patterns.map((pattern, rank) => ({ role: role as Role, rank, pattern: new RegExp(`^(?:${pattern})$`) })),
);
const SIDED: readonly Role[] = [
  'bid',
  'ask',
  'mid',
  'last',
  'bidVolatility',
  'askVolatility',
  'volatility',
  'vol',
];

const withoutAccents = (name: string): string => plainName(name.normalize('NFD').replace(/\p{M}/gu, ''));

/** A column's name without units in brackets, accents, and the `.1` or `_2` that programs add to a repeat. */
export function bareName(name: string): string {
  const unbracketed = name.slice(0, 100).replace(/(?<=\S)\s*[([][^)\]]*[)\]]$|[._]\d$/, '');
  return withoutAccents(unbracketed).replace(/(?<=.)(?:pct|percent|usd|eur)$/, '');
}

export function sideNamed(text: string): Right | undefined {
  const name = plainName(text);
  if (/^(?:c|ce|ca|calls?(?:options?)?)$/.test(name)) return 'call';
  return /^(?:p|pe|pa|puts?(?:options?)?)$/.test(name) ? 'put' : undefined;
}

/** The roles that the last part of a path such as `details.strike_price` may give. */
const NESTED: readonly Role[] = ['strike', 'expiry', 'right', 'bid', 'ask'];
const LAST_RANK = 9;

/** What a column's name says that it holds. Words in brackets may be a unit, or change the meaning. */
export function meaningOf(column: Column): Meaning | undefined {
  const name = column.name.slice(0, 100);
  if (/[([](?:size|qty|quantity|volume|time|date|change|chg)[)\]]$/i.test(name)) return undefined;
  if (/^(?:price|last|close|bid|ask|mid) ?[([](?:underlying|stock|index|spot)[)\]]$/i.test(name))
    return { column, role: 'spot', rank: LAST_RANK };
  const plain = meaningOfName(column, withoutAccents(name)) ?? meaningOfName(column, bareName(name));
  const field = /^(?!underl|stock|index)[\w.]+\.(\w+)$/i.exec(name)?.[1];
  if (plain || !field) return plain;
  const nested = meaningOfName(column, plainName(field));
  return nested && NESTED.includes(nested.role) ? { ...nested, rank: LAST_RANK } : undefined;
}

function meaningOfName(column: Column, name: string): Meaning | undefined {
  const whole = PATTERNS.find(({ pattern }) => pattern.test(name));
  if (whole) return { column, ...whole };
  // A column of numbers named just "Call" holds prices; one of symbols is told by its cells.
  if (/^(?:calls?|puts?)$/.test(name)) return { column, role: 'mid', rank: 1, side: sideNamed(name) };

  for (let cut = 1; cut < name.length; cut++) {
    const [start, end] = [name.slice(0, cut), name.slice(cut)];
    for (const [side, rest] of [
      [sideNamed(start), end],
      [sideNamed(end), start],
    ] as const) {
      const match = side && PATTERNS.find(({ role, pattern }) => SIDED.includes(role) && pattern.test(rest));
      if (match) return { column, ...match, side };
    }
  }
  return undefined;
}
