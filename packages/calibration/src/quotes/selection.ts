// Decides which quotes a fit uses and how much each counts.
import { listLines } from '@kolmo/kernel/messages';
import { InputError, type RunOptions } from '@kolmo/kernel';
import { type Chain, type ChainQuote, isInTheMoney } from '@kolmo/market';
import { volatilityTable, describe, type LeftOutQuote, type QuoteVolatility } from './chain.js';

export interface Selection {
  /** Years. Default: a week for a chain, 0 for a list. */
  readonly minExpiry?: number | undefined;
  readonly maxExpiry?: number | undefined;
  /**
   * Keeps calls at and above the forward and puts below it. With `preferred`, an expiry that has only calls or only
   * puts also keeps those a little in the money. Default: `preferred` for a chain, false for a list.
   */
  readonly outOfTheMoney?: boolean | 'preferred' | undefined;
}

export interface UsedQuote extends Omit<QuoteVolatility, 'reason'> {
  readonly volatility: number;
  readonly weight: number;
}

export const CHAIN_SELECTION: Selection = { minExpiry: 7 / 365, outOfTheMoney: 'preferred' };

/**
 * A quote in the money is trusted up to this many standard deviations from the forward, beyond which an error in
 * the forward swamps its time value, and up to this factor from the volatility at the money.
 */
const TRUSTED = { deviations: 1.25, factor: 1.6 };

/** A narrower spread, in volatility, would let a single quote decide the fit. */
const LEAST_SPREAD = 1e-3;

export type Verdict = Pick<LeftOutQuote, 'kind' | 'reason'>;

const days = (years: number): string => `${Number((365 * years).toPrecision(4))} days`;

function oneSidedExpiries(quotes: readonly ChainQuote[]): Set<number> {
  const [calls, puts] = (['call', 'put'] as const).map(
    (side) => new Set(quotes.filter(({ right }) => right === side).map(({ expiry }) => expiry)),
  );
  return new Set([...calls, ...puts].filter((expiry) => calls.has(expiry) !== puts.has(expiry)));
}

const distanceOf = ({ strike, forward }: ChainQuote): number => Math.abs(Math.log(strike / forward));

/** Tells the quotes in the money that are too deep or too stale to stand in for the missing wing. */
function distrusted(quotes: readonly UsedQuote[]): Set<UsedQuote> {
  const central = new Map<number, UsedQuote>();
  for (const quote of quotes) {
    const nearest = central.get(quote.expiry);
    if (!isInTheMoney(quote) && (!nearest || distanceOf(quote) < distanceOf(nearest)))
      central.set(quote.expiry, quote);
  }
  const isTrusted = (quote: UsedQuote): boolean => {
    const level = central.get(quote.expiry)?.volatility ?? NaN;
    return (
      distanceOf(quote) <= TRUSTED.deviations * level * Math.sqrt(quote.expiry) &&
      Math.abs(Math.log(quote.volatility / level)) <= Math.log(TRUSTED.factor)
    );
  };
  return new Set(quotes.filter((quote) => isInTheMoney(quote) && !isTrusted(quote)));
}

export function outsideExpiries(
  expiry: number,
  { minExpiry = 0, maxExpiry = Infinity }: Selection,
): Verdict | undefined {
  if (expiry < minExpiry * (1 - 1e-9)) {
    return { kind: 'expiry', reason: `Expires in ${days(expiry)}; the fit starts at ${days(minExpiry)}.` };
  }
  if (expiry > maxExpiry * (1 + 1e-9)) {
    return { kind: 'expiry', reason: `Expires in ${days(expiry)}; the fit ends at ${days(maxExpiry)}.` };
  }
  return undefined;
}

function outsideSelection(
  quote: ChainQuote,
  selection: Selection,
  oneSided: Set<number>,
): Verdict | undefined {
  const verdict = outsideExpiries(quote.expiry, selection);
  if (verdict) return verdict;
  // One wing alone cannot tell skew from curvature, and a fit to it can give rho the wrong sign.
  if (selection.outOfTheMoney && isInTheMoney(quote) && !oneSided.has(quote.expiry)) {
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
  const oneSided = oneSidedExpiries(selection.outOfTheMoney === 'preferred' ? chain.quotes : []);
  const positions: number[] = [];
  const candidates = chain.quotes.filter((quote, position) => {
    const verdict = outsideSelection(quote, selection, oneSided);
    if (verdict) leaveOut(quote, verdict);
    else positions.push(position);
    return !verdict;
  });

  const table = await volatilityTable(candidates, options);
  const usable: UsedQuote[] = [];
  candidates.forEach((quote, at) => {
    const described = describe(quote, { volatility: table.volatilities[at], weight: 1 }, table, at);
    described.weight = weightOf === 'spread' ? spreadWeight(described) : weightOf(positions[at]);
    const reason = table.reasons.get(at);
    if (reason) leaveOut(quote, { kind: 'out-of-bounds', reason });
    else if (described.volatility === 0)
      leaveOut(quote, { kind: 'no-time-value', reason: 'Has no time value.' });
    else if (described.weight > 0) usable.push(described);
    else {
      const cause = weightOf === 'spread' ? 'Has no bid and ask to weigh it by.' : 'Has weight 0.';
      leaveOut(quote, { kind: 'no-weight', reason: cause });
    }
  });
  const doubtful = distrusted(selection.outOfTheMoney ? usable : []);
  for (const quote of doubtful)
    leaveOut(quote, {
      kind: 'in-the-money',
      reason: 'In the money, and too deep or too far off the smile to trust.',
    });
  const used = usable.filter((quote) => !doubtful.has(quote));
  rejected.sort((a, b) => a.line - b.line);
  if (used.length === 0) throw new InputError(nothingLeft(rejected), { field: 'quotes' });
  return { used, rejected };
}

export function nothingLeft(rejected: readonly LeftOutQuote[]): string {
  const causes = [...new Set(rejected.map(({ kind }) => kind))].map((kind) => {
    const alike = rejected.filter((quote) => quote.kind === kind);
    return `\n${listLines(alike.map(({ line }) => line))}: ${alike[0].reason}`;
  });
  return `There is no quote to fit.${causes.join('')}`;
}
