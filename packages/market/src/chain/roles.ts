import { type Column, plainName } from '@kolmo/io';
import type { Right } from './types.js';

const VOL = '(?:iv|imp(?:l|lied)?vol(?:atility)?|vol(?:atility)?|sigma)';
const IMPLIED_VOL = '(?:iv|(?:imp(?:l|lied)?|black|bs|market|mkt)vol(?:atility)?|volatility|sigma)';
const PRICE = '(?:price|px|premium)';
const EXPIRY = '(?:exp(?:iry|ir|iration|ire|ires)?|mat(?:urity)?)';
const UNDERLYING = '(?:underlying|und|stock|stk|index|spot)';
const UNIT = '(?:in)?(?:days|years|yrs|months|weeks)';

/** For each meaning, the column names that have it, without case or punctuation. Earlier patterns win. */
const NAMES = {
  strike: [`(?:option)?strike${PRICE}?|exercise${PRICE}|strikes|strk|basispreis`, 'k|x'],
  moneyness: ['(?:spot)?moneyness|relativestrike'],
  expiry: [
    `(?:option)?${EXPIRY}(?:date|dt|day)?(?:time(?:stamp)?)?|exdate|expiries|maturities|verfall(?:stag)?|echeance`,
    `(?:t|time|days|years|yrs|months)(?:to|until|2)?${EXPIRY}(?:${UNIT})?|(?:${EXPIRY}|t|time|tenor|term)${UNIT}`,
    `dte|yte|tte|ttm|tau|t|tenor|term|yearfrac(?:tion)?|${UNIT}|laufzeit`,
  ],
  date: [
    '(?:quote|data|val(?:uation)?|asof|pricing|snapshot|obs(?:ervation)?|business)(?:date|dt|day|(?:date|read)?time)|asof',
    'date|datum|tradedate|(?:creation|quote)?timestamp|datetime',
  ],
  right: [
    '(?:option|opt|contract)?(?:right|typ|type|kind|side|class)|cpflag|cp|pc|callput|putcall|flag|iscall|isput',
  ],
  underlying: ['underlying(?:symbol|ticker)?|secid', 'ticker|(?:act)?symbol'],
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
  bid: [`(?:best|option|close|closing)?bid${PRICE}?|${PRICE}bid|geld(?:kurs)?`, 'bid(?:eod|\\d{4})'],
  ask: [
    `(?:best|option|close|closing)?(?:ask|offer)${PRICE}?|${PRICE}(?:ask|offer)|brief(?:kurs)?`,
    'ask(?:eod|\\d{4})',
  ],
  mid: [
    `(?:option)?(?:mid|midpoint|mark)${PRICE}?|${PRICE}mid`,
    `(?:option|market|mkt)?${PRICE}|optionvalue|quote|preis|prix`,
    `settle(?:ment)?(?:${PRICE}|pr)?`,
  ],
  last: [`last(?:sale|trade|traded)?${PRICE}?|${PRICE}last|ltp|clos(?:e|ing)${PRICE}?`],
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

/** A column's name without units in brackets, accents, and the `.1` or `_2` that programs add to a repeat. */
export function bareName(name: string): string {
  const unbracketed = name.slice(0, 100).replace(/(?<=\S)\s*[([][^)\]]*[)\]]$|[._]\d$/, '');
  return plainName(unbracketed.normalize('NFD').replace(/\p{M}/gu, '')).replace(
    /(?<=.)(?:pct|percent|usd|eur)$/,
    '',
  );
}

export function sideNamed(text: string): Right | undefined {
  const name = plainName(text);
  if (/^(?:c|ce|ca|calls?(?:options?)?)$/.test(name)) return 'call';
  return /^(?:p|pe|pa|puts?(?:options?)?)$/.test(name) ? 'put' : undefined;
}

/** What a column's name says that it holds. */
export function meaningOf(column: Column): Meaning | undefined {
  const name = bareName(column.name);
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
