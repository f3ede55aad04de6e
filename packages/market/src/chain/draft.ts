import type { DateTime, Table } from '@kolmo/io';
import { InputError } from '@kolmo/kernel/errors';
import type { Layout } from './layout.js';
import type { Contract } from './symbols.js';
import type { Titles } from './titles.js';
import type { ChainOptions, RejectedQuote, RejectionKind, Right } from './types.js';

/** A quote on its way from the file to the chain. NaN stands for a number that is not known. */
export interface Draft {
  readonly row: number;
  readonly line: number;
  readonly symbol: string | undefined;
  readonly contract: Contract | undefined;
  /** Tells apart contracts of one strike and date, such as SPX and SPXW. */
  readonly optionClass: string;
  right: Right | undefined;
  strike: number;
  expiryDate: DateTime | undefined;
  /** In years. */
  expiry: number;
  bid: number;
  ask: number;
  mid: number;
  /** Why the quote cannot be read. It is rejected once it is known to belong to the chosen day. */
  fault: string | undefined;
}

/** What the steps of reading one chain share. */
export interface Reading {
  readonly table: Table;
  readonly layout: Layout;
  readonly titles: Titles;
  readonly options: ChainOptions;
  readonly notes: string[];
  readonly rejected: RejectedQuote[];
}

export type Objection = readonly [kind: RejectionKind, reason: string];

/** The drafts to which there is no objection. The others are recorded as rejected. */
export function sift(
  reading: Reading,
  drafts: readonly Draft[],
  object: (draft: Draft) => Objection | undefined,
): Draft[] {
  return drafts.filter((draft) => {
    const objection = object(draft);
    if (!objection) return true;
    const { line, right, strike, expiry } = draft;
    const rejected: { -readonly [Key in keyof RejectedQuote]: RejectedQuote[Key] } = {
      line,
      kind: objection[0],
      reason: objection[1],
    };
    if (right) rejected.right = right;
    if (strike > 0) rejected.strike = strike;
    if (!Number.isNaN(expiry)) rejected.expiry = expiry;
    reading.rejected.push(rejected);
    return false;
  });
}

const REQUESTS = {
  date: 'the day of the quotes, with --date YYYY-MM-DD',
  right: 'whether these are calls or puts, with --right call or --right put',
  spot: "the underlying's price, with --spot",
  rate: 'the interest rate, with --rate (0.04 for 4%) or --curve FILE',
  dividendYield: 'the dividend yield, with --dividend-yield (0 if there are no dividends)',
} as const;

export type Need = keyof typeof REQUESTS;

/** Asks in one message for everything that the file leaves out. */
export function askFor({ table }: Reading, needs: readonly Need[]): InputError {
  const requests = needs.map((need) => `\n- ${REQUESTS[need]}`).join('');
  return new InputError(`${table.name} does not say everything that is needed. Give:${requests}`, {
    field: needs[0],
  });
}
