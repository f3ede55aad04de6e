import { parseDate } from '@kolmo/io';
import type { Right } from './types.js';

export interface Contract {
  /** The option class, such as SPXW. */
  readonly root: string;
  /** The expiry, in days since 1970-01-01. */
  readonly day: number;
  readonly right: Right;
  readonly strike: number;
  /** `listed`: an exchange with weekday sessions. `crypto`: trades every day and expires at 08:00 UTC. */
  readonly venue: 'listed' | 'crypto';
  /** The exchange quotes premiums in units of the underlying. */
  readonly isInverse?: boolean;
}

// SPXW220617C04000000 from the OCC, also padded or with a vendor's prefix, and brokers' .SPX220617C4000.
const OCC = /^(?:O:|[-.^$])?([A-Z][A-Z\d.]{0,5}?)[ _]*(\d{6})([CP])(\d+(?:\.\d+)?)(?:\.U)?$/;
// 11 Jan 1075.00 (SPXW1128A1075-E): year, day, then A to L for a call's month or M to X for a put's.
const OLD_CBOE = /\(([A-Z]+\d??)(\d\d)(\d\d)([A-X])(\d+(?:\.\d+)?)(?:-\w+)?\)$/;
// BTC-13FEB21-37500-C from Deribit, BTC-USD-210213-37500-C from OKX, BTC-210213-37500-C from Binance.
const CRYPTO = /^([A-Z]+)([-_]USD[A-Z]?)?-(\d\d?[A-Z]{3}\d\d|\d{6})-(\d+(?:[.D]\d+)?)-([CP])(-USD[A-Z])?$/;
// SPX US 06/17/22 C4000 Index from Bloomberg.
const BLOOMBERG = /^([A-Z][A-Z\d/]*)(?: [A-Z]{2})? (\d\d?\/\d\d?\/\d\d) ([CP])(\d+(?:\.\d+)?)(?: [A-Z]+)?$/;
// Brokers' descriptions: SPX Apr 19 '24 $4000 Call, SPX 19APR24 4000 P, and in the US SPX 04/19/2024 4000.00 C.
const SPELT_DATE = String.raw`[A-Z]{3} ?\d\d?(?:,? '?|')(?:20)?\d\d|\d\d? ?[A-Z]{3} ?(?:20)?\d\d`;
const US_DATE = String.raw`\d\d/\d\d/\d{4}(?= \d+\.\d\d )`;
const SPELT = new RegExp(
  String.raw`^\$?([A-Z][A-Z\d.]*) (${SPELT_DATE}|${US_DATE}) \$?(\d+(?:\.\d+)?) ?(C|P|CALL|PUT)$`,
);

const LONGEST_SYMBOL = 60;

/** Makes a reader of contract symbols. It remembers the few dates that a chain's symbols share. */
export function symbolReader(): (cell: string) => Contract | undefined {
  const days = new Map<string, number | undefined>();

  function contract(root: string, date: string, right: string, strike: number): Contract | undefined {
    if (!days.has(date))
      days.set(date, parseDate(/^\d{6}$/.test(date) ? `20${date}` : date, 'month-first')?.day);
    const day = days.get(date);
    if (day === undefined) return undefined;
    return { root, day, right: right === 'C' ? 'call' : 'put', strike, venue: 'listed' };
  }

  return (cell) => {
    if (cell.length > LONGEST_SYMBOL) return undefined;
    const symbol = cell.toUpperCase();
    let parts = OCC.exec(symbol);
    if (parts) {
      const [, root, date, right, strike] = parts;
      return contract(root, date, right, /^\d{8}$/.test(strike) ? Number(strike) / 1000 : Number(strike));
    }
    if ((parts = OLD_CBOE.exec(symbol))) {
      const [, root, year, day, letter, strike] = parts;
      const code = letter.charCodeAt(0) - 'A'.charCodeAt(0);
      return contract(root, `20${year}-${(code % 12) + 1}-${day}`, code < 12 ? 'C' : 'P', Number(strike));
    }
    if ((parts = CRYPTO.exec(symbol))) {
      const [, root, currency, date, strike, right, settlement] = parts;
      const isInverse = currency ? currency === '-USD' : !settlement && /[A-Z]/.test(date);
      const listed = contract(root, date, right, Number(strike.replace('D', '.')));
      return listed && { ...listed, venue: 'crypto', isInverse };
    }
    if ((parts = SPELT.exec(symbol))) return contract(parts[1], parts[2], parts[4][0], Number(parts[3]));
    parts = BLOOMBERG.exec(symbol);
    return parts ? contract(parts[1], parts[2], parts[3], Number(parts[4])) : undefined;
  };
}

/** The underlying of an option class: SPX for SPXW and SPXPM, NDX for NDXP. */
export function underlyingOf(root: string): string {
  return root.replace(/(?<=.{3})(?:PM|[WPQ]|\d)$/, '');
}
