// Decides which quotes a fit uses and how much each counts.
import { listLines } from '@kolmo/kernel/messages';
import { InputError, type RunOptions } from '@kolmo/kernel';
import type { Chain, ChainQuote } from '@kolmo/market';
import { volatilityTable, describe, type LeftOutQuote, type QuoteVolatility } from './quotes.js';

export interface Selection {
  /** Years. Default: a week for a chain, 0 for a list. */
  readonly minExpiry?: number | undefined;
  readonly maxExpiry?: number | undefined;
  /** Keeps calls at and above the forward and puts below it. Default: true for a chain, false for a list. */
  readonly outOfTheMoney?: boolean | undefined;
}

/** Each squared residual counts by its weight: one number per given quote, or one over the squared spread. */
export type Weights = 'equal' | 'spread' | ArrayLike<number>;

export interface UsedQuote extends Omit<QuoteVolatility, 'reason'> {
  readonly volatility: number;
  readonly weight: number;
}

export const CHAIN_SELECTION: Selection = { minExpiry: 7 / 365, outOfTheMoney: true };

/** A narrower spread, in volatility, would let a single quote decide the fit. */
const LEAST_SPREAD = 1e-3;

type Verdict = Pick<LeftOutQuote, 'kind' | 'reason'>;

const days = (years: number): string => `${Number((365 * years).toPrecision(4))} days`;

function outsideSelection(quote: ChainQuote, selection: Selection): Verdict | undefined {
  const { minExpiry = 0, maxExpiry = Infinity, outOfTheMoney } = selection;
  const { expiry, strike, forward, right } = quote;
  if (expiry < minExpiry * (1 - 1e-9)) {
    return { kind: 'expiry', reason: `Expires in ${days(expiry)}; the fit starts at ${days(minExpiry)}.` };
  }
  if (expiry > maxExpiry * (1 + 1e-9)) {
    return { kind: 'expiry', reason: `Expires in ${days(expiry)}; the fit ends at ${days(maxExpiry)}.` };
  }
  if (outOfTheMoney && strike >= forward !== (right === 'call')) {
    return { kind: 'in-the-money', reason: 'In the money; the fit uses out-of-the-money quotes.' };
  }
  return undefined;
}

function spreadWeight({ bidVolatility = 0, askVolatility }: Partial<QuoteVolatility>): number {
  return askVolatility === undefined ? 0 : Math.max(askVolatility - bidVolatility, LEAST_SPREAD) ** -2;
}

/** `weightOf` takes a quote's position in the chain. Throws if no quote is left. */
export async function selectQuotes(
  chain: Pick<Chain, 'quotes' | 'rejected'>,
  selection: Selection,
  weightOf: 'spread' | ((position: number) => number),
  options: RunOptions,
): Promise<{ used: UsedQuote[]; rejected: LeftOutQuote[] }> {
  const rejected: LeftOutQuote[] = [...chain.rejected];
  const leaveOut = ({ line, right, strike, expiry }: ChainQuote, { kind, reason }: Verdict): void => {
    rejected.push({ line, kind, reason, right, strike, expiry });
  };
  const positions: number[] = [];
  const candidates = chain.quotes.filter((quote, position) => {
    const verdict = outsideSelection(quote, selection);
    if (verdict) leaveOut(quote, verdict);
    else positions.push(position);
    return !verdict;
  });

  const table = await volatilityTable(candidates, options);
  const used: UsedQuote[] = [];
  candidates.forEach((quote, at) => {
    const described = describe(quote, { volatility: table.volatilities[at], weight: 1 }, table, at);
    described.weight = weightOf === 'spread' ? spreadWeight(described) : weightOf(positions[at]);
    const reason = table.reasons.get(at);
    if (reason) leaveOut(quote, { kind: 'out-of-bounds', reason });
    else if (described.volatility === 0)
      leaveOut(quote, { kind: 'no-time-value', reason: 'Has no time value.' });
    else if (described.weight > 0) used.push(described);
    else {
      const cause = weightOf === 'spread' ? 'Has no bid and ask to weigh it by.' : 'Has weight 0.';
      leaveOut(quote, { kind: 'no-weight', reason: cause });
    }
  });
  rejected.sort((a, b) => a.line - b.line);
  if (used.length === 0) throw new InputError(nothingLeft(rejected), { field: 'quotes' });
  return { used, rejected };
}

function nothingLeft(rejected: readonly LeftOutQuote[]): string {
  const causes = [...new Set(rejected.map(({ kind }) => kind))].map((kind) => {
    const alike = rejected.filter((quote) => quote.kind === kind);
    return `\n${listLines(alike.map(({ line }) => line))}: ${alike[0].reason}`;
  });
  return `There is no quote to fit.${causes.join('')}`;
}
