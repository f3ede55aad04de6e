// Swaptions as the quotes of a fit.
import { InputError, type RunOptions } from '@kolmo/kernel';
import { quote as show } from '@kolmo/kernel/messages';
import { validate, type MarketInput, type SwaptionGrid, type SwaptionQuote } from '@kolmo/market';
import { quotingSchema, SwaptionBook, type Quoting, type SwapConventions } from '@kolmo/pricing';
import type { Swaptions } from '../model.js';
import type { LeftOutQuote } from './chain.js';
import { converterFor } from './converter.js';
import type { Fitted, QuoteSet } from './quote-set.js';
import { nothingLeft, outsideExpiries, type Selection, type Verdict } from './selection.js';
import { checkWeights, type Weights } from './weights.js';

export interface SwaptionQuotes extends Pick<Selection, 'minExpiry' | 'maxExpiry'> {
  readonly quotes: SwaptionGrid;
  /** It needs only a `rate`. */
  readonly market: Partial<MarketInput>;
  readonly conventions?: SwapConventions | undefined;
  readonly weights?: Exclude<Weights, 'spread'> | undefined;
}

export interface FittedSwaption extends Fitted {
  readonly line: number;
  readonly expiry: number;
  readonly tenor: number;
  readonly strike: number;
  readonly parRate: number;
}

const LONGEST_YEARS = 75;
const HIGHEST_VOLATILITY = { black: 10, bachelier: 0.25 };

const isWithin = (x: unknown, low: number, high: number): boolean =>
  typeof x === 'number' && x > low && x <= high;

function faultOf(given: SwaptionQuote, { type }: Quoting): string | undefined {
  if (typeof given !== 'object' || given === null) return `Expected a swaption, got ${show(given)}.`;
  const { expiry, tenor, volatility, strike, strikeOffset } = given;
  if (!isWithin(expiry, 0, LONGEST_YEARS) || !isWithin(tenor, 0, LONGEST_YEARS))
    return `expiry and tenor must be years above 0 and up to ${LONGEST_YEARS}, got ${show(expiry)} and ${show(tenor)}.`;
  if (strike !== undefined && strikeOffset !== undefined) return 'Give one of strike and strikeOffset.';
  if (!isWithin(strike ?? strikeOffset ?? 0, -0.25, 0.5))
    return `The strike must be a decimal, such as 0.03, got ${show(strike ?? strikeOffset)}.`;
  if (isWithin(volatility, 0, HIGHEST_VOLATILITY[type])) return undefined;
  const example = type === 'black' ? '20% is 0.2' : '85 basis points is 0.0085';
  return `volatility must be a positive decimal (${example}), got ${show(volatility)}.`;
}

const NO_WEIGHT: Verdict = { kind: 'no-weight', reason: 'Has weight 0.' };

const notPositive = (rate: number): Verdict => ({
  kind: 'out-of-bounds',
  reason: `A lognormal volatility needs positive rates, but the par rate or strike is ${rate.toPrecision(3)}. Give the shift, or normal volatilities.`,
});

export function swaptionSet(
  request: SwaptionQuotes,
  options: RunOptions,
): QuoteSet<Swaptions, FittedSwaption> {
  const { quotes: grid, conventions, weights } = request;
  const quoting = validate(quotingSchema, grid.quoting, 'quotes.quoting');
  if (!request.market)
    throw new InputError('Swaptions need a market with a curve, such as { rate: 0.03 }.', {
      field: 'market',
    });
  const market = grid.date === undefined ? request.market : { date: grid.date, ...request.market };
  const given = typeof weights === 'object' ? weights : undefined;
  if (given) checkWeights(given, grid.swaptions.length);
  const lineOf = (at: number): number => grid.swaptions[at]?.line ?? at + 1;
  const rejected: LeftOutQuote[] = [...(grid.rejected ?? [])];
  const keep = (
    places: readonly number[],
    judge: (at: number, i: number) => Verdict | undefined,
  ): number[] => {
    const kept = places.filter((at, i) => {
      const verdict = judge(at, i);
      if (verdict) rejected.push({ line: lineOf(at), ...verdict });
      return !verdict;
    });
    rejected.sort((a, b) => a.line - b.line);
    if (kept.length === 0) throw new InputError(nothingLeft(rejected), { field: 'quotes' });
    return kept;
  };
  const bookOf = (places: readonly number[]): SwaptionBook =>
    new SwaptionBook({ swaptions: places.map((at) => grid.swaptions[at]), market, conventions });

  const readable = keep([...grid.swaptions.keys()], (at) => {
    const reason = faultOf(grid.swaptions[at], quoting);
    if (reason) return { kind: 'unreadable', reason };
    return given?.[at] === 0 ? NO_WEIGHT : outsideExpiries(grid.swaptions[at].expiry, request);
  });
  const whole = bookOf(readable);
  const isBlack = quoting.type === 'black';
  const shift = isBlack ? (quoting.shift ?? 0) : 0;
  const used = keep(readable, (_, i) => {
    const least = Math.min(whole.parRate[i], whole.strike[i]);
    return isBlack && least + shift <= 0 ? notPositive(least) : undefined;
  });
  const book = used.length === readable.length ? whole : bookOf(used);

  const { expiry, parRate, strike, annuity } = book;
  const [tenor, volatility, normalVolatility, weight, moneyness, size, priceUnit] = Array.from(
    { length: 7 },
    () => new Float64Array(used.length),
  );
  used.forEach((at, i) => {
    const level = isBlack ? parRate[i] + shift : 1;
    tenor[i] = grid.swaptions[at].tenor;
    volatility[i] = grid.swaptions[at].volatility;
    normalVolatility[i] = volatility[i] * level;
    weight[i] = given ? given[at] : 1;
    moneyness[i] = isBlack ? Math.log((strike[i] + shift) / level) : strike[i] - parRate[i];
    size[i] = annuity[i] * level;
  });
  const lines = used.map(lineOf);
  const quotedExpiries = used.map((at) => grid.swaptions[at].expiry);
  return {
    instruments: { book, expiry, tenor, normalVolatility },
    expiry,
    volatility,
    weight,
    priceUnit: priceUnit.fill(1),
    converter: converterFor(quoting.type, { expiry, moneyness, size }, options),
    resolution: isBlack ? 1e-4 : 3e-6,
    rejected,
    notes: book.notes,
    fitted: (found) =>
      lines.map((line, i) => ({
        line,
        expiry: quotedExpiries[i],
        tenor: tenor[i],
        strike: strike[i],
        parRate: parRate[i],
        volatility: volatility[i],
        weight: weight[i],
        modelVolatility: found[i],
        residual: found[i] - volatility[i],
      })),
  };
}
