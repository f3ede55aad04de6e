import type { FittedQuote, LeftOutQuote } from '@kolmo/calibration';
import { listLines } from '@kolmo/kernel/messages';
import { groupBy } from '@kolmo/market/chain';
import { mean } from '@kolmo/math/mean';
import type { Model } from '@kolmo/sde';
import type { DayResult } from '../calibrate/calibrate.js';
import { type CalibrateResult, type ChainFacts, fitQuality, type ImpliedVolResult } from '../chain.js';
import { count, expiryLabel, percent, points, sentence, significant } from './format.js';
import { convergenceFact, modelName, parameterFacts } from './parameters.js';
import { worstMiss } from './picks.js';
import { volatilityUnit } from './volatility-unit.js';
import { type Facts, grid, type Grid, notesSection, type Section, warningSection } from './section.js';

const KIND_LABELS: Record<LeftOutQuote['kind'], string> = {
  unreadable: 'Unreadable',
  expired: 'Expired',
  'no-quote': 'No bid or ask',
  'no-bid': 'No bid',
  'no-ask': 'No ask',
  crossed: 'Bid above ask',
  duplicate: 'Duplicate',
  'no-forward': 'No forward',
  'out-of-bounds': 'Outside price bounds',
  'no-time-value': 'No time value',
  'in-the-money': 'In the money',
  expiry: 'Expiry not in range',
  'no-weight': 'No weight',
  'outside-domain': "Outside the pricer's domain",
};

/** The quotes of each expiry, nearest first. Morning and evening settlements of one day stay apart. */
export const smilesOf = <Quote extends { expiry: number }>(quotes: readonly Quote[]): Quote[][] =>
  [...groupBy(quotes, ({ expiry }) => expiry).values()].sort((a, b) => a[0].expiry - b[0].expiry);

function marketFacts({ date, market, marketNeeds }: ChainFacts): Facts['facts'] {
  return [
    ...(date ? [['Date', date] as const] : []),
    ...(marketNeeds.includes('--spot') ? [] : [['Spot', significant(market.spot, 8)] as const]),
  ];
}

export function leftOutGrid(quotes: readonly Pick<LeftOutQuote, 'kind' | 'line' | 'reason'>[]): Grid[] {
  const groups = [...groupBy(quotes, ({ kind }) => kind)].sort(([, a], [, b]) => b.length - a.length);
  const rows = groups.map(([kind, alike]) => [
    KIND_LABELS[kind],
    count(alike.length),
    listLines(alike.map(({ line }) => line)),
    sentence(alike[0].reason),
  ]);
  const header = ['Reason', 'Quotes', 'Where', 'The first of them'];
  return rows.length > 0 ? [{ title: 'Quotes left out', header, textColumns: [0, 2, 3], rows }] : [];
}

const MOST_REJECTED = 2000;

/** Each quote that was left out for a fault of its own. One in the money only repeats another. */
export function rejectedGrid(quotes: readonly Pick<LeftOutQuote, 'kind' | 'line' | 'reason'>[]): Grid[] {
  const faulty = quotes.filter(({ kind }) => kind !== 'in-the-money');
  const rows = faulty.slice(0, MOST_REJECTED).map(({ line, reason }) => [String(line), sentence(reason)]);
  const title =
    rows.length < faulty.length
      ? `The first ${count(rows.length)} of ${count(faulty.length)} rejected quotes`
      : 'Rejected quotes, line by line';
  return rows.length > 0 ? [{ title, header: ['Line', 'Reason'], textColumns: [1], rows }] : [];
}

export function fitFacts(fit: CalibrateResult<Model>): Facts {
  const { rmseVol, insideSpread, quotesUsed, rejected } = fit;
  const checked = (share: number) =>
    ['Pricer error', percent(share), 'of a volatility at most, against the accurate pricer'] as const;
  const inside = (share: number) => ['Inside the spread', percent(share), 'of the quotes used'] as const;
  return {
    title: `${modelName(fit)} calibration`,
    facts: [
      ...marketFacts(fit),
      ...parameterFacts(fit),
      ['RMSE', points(rmseVol), 'volatility points'],
      ...(insideSpread === undefined ? [] : [inside(insideSpread)]),
      ['Quotes used', count(quotesUsed), `of ${count(quotesUsed + rejected.length)}`],
      ...(fit.pricerError === undefined ? [] : [checked(fit.pricerError)]),
      convergenceFact(fit),
    ],
  };
}

export function expiryGrid(quotes: readonly FittedQuote[]): Grid {
  const rows = smilesOf(quotes).map((smile) => {
    const { rmseVol, insideSpread } = fitQuality(smile);
    const worst = worstMiss(smile);
    return [
      expiryLabel(smile[0]),
      smile[0].expiry.toFixed(4),
      significant(smile[0].forward),
      count(smile.length),
      points(rmseVol),
      points(worst.residual),
      significant(worst.strike, 8),
      insideSpread === undefined ? '' : `${(100 * insideSpread).toFixed(0)}%`,
    ];
  });
  const header = ['Expiry', 'Years', 'Forward', 'Quotes', 'RMSE', 'Worst miss', 'At strike', 'Inside spread'];
  return grid({ title: 'Fit by expiry, in volatility points', header, textColumns: [0], rows });
}

/** Heston misses index smiles by about a tenth of their level. Twice that points at the quotes. */
const POOR_FIT = 0.2;

export function fitWarnings(fit: DayResult): string[] {
  const { converged, rmseVol, quotes } = fit;
  const level = mean(quotes.map(({ volatility }) => volatility));
  const unit = volatilityUnit(fit);
  const poor =
    `${modelName(fit)} fits these quotes poorly: it misses by ${unit.show(rmseVol)} ${unit.name} on volatilities ` +
    `that average ${significant(unit.factor * level, 3)} ${unit.levelName}. Look for wide or stale quotes before using its prices.`;
  return [
    ...(converged ? [] : ['The calibration did not converge, so its parameters may not be the best fit.']),
    ...(rmseVol > POOR_FIT * level ? [poor] : []),
  ];
}

export function chainSections(fit: CalibrateResult<Model>): Section[] {
  return [
    expiryGrid(fit.quotes),
    ...leftOutGrid(fit.rejected),
    ...notesSection(fit.notes),
    fitFacts(fit),
    ...warningSection(fitWarnings(fit)),
  ];
}

const blankOr = (value: number | undefined, format: (value: number) => string): string =>
  value === undefined ? '' : format(value);

function quoteGrid({ quotes }: ImpliedVolResult): Grid {
  const rows = quotes.map((quote) => [
    String(quote.line),
    quote.expiryDate ?? '',
    blankOr(quote.expiry, (years) => years.toFixed(4)),
    quote.right ?? '',
    blankOr(quote.strike, (strike) => significant(strike, 8)),
    quote.unit === 'price' ? blankOr(quote.mid, significant) : '',
    ...[quote.bidVolatility, quote.volatility, quote.askVolatility].map((value) => blankOr(value, points)),
    quote.reason ? sentence(quote.reason) : quote.volatility === 0 ? 'Has no time value.' : '',
  ]);
  const header = [
    'Line',
    'Expiry',
    'Years',
    'Right',
    'Strike',
    'Mid price',
    'Bid %',
    'Mid %',
    'Ask %',
    'Reason',
  ];
  return grid({ title: 'Black implied volatilities', header, textColumns: [1, 3, 9], rows });
}

export function impliedVolOverview(result: ImpliedVolResult): Section[] {
  const { quotes, expiries, notes, runtime } = result;
  const without = quotes.filter((quote) => quote.reason !== undefined) as LeftOutQuote[];
  const facts: Facts['facts'] = [
    ...marketFacts(result),
    ['Expiries', count(expiries.length)],
    ['With a volatility', count(quotes.length - without.length), `of ${count(quotes.length)} quotes`],
    ['Device', runtime.device],
  ];
  return [...leftOutGrid(without), ...notesSection(notes), { title: 'Chain', facts }];
}

export const describeImpliedVol = (result: ImpliedVolResult): Section[] => [
  quoteGrid(result),
  ...impliedVolOverview(result),
];
