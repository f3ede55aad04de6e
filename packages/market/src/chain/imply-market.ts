import { InputError } from '@kolmo/kernel/errors';
import { type Rate, type ZeroCurve, zeroRate } from '../curves.js';
import { isPlausibleYield } from '../curve-input.js';
import { discountFactor } from '../market.js';
import { zeroCurveSchema } from '../market-input.js';
import { validate } from '../validate.js';
import { median, range, show } from '../tables/collections.js';
import { askFor, type Need, type Reading } from './draft.js';
import { implyRates } from './implied-rates.js';
import { fitParity, type Pair, pairsOf } from './parity.js';
import type { Slice, Stated } from './slices.js';
import type { Chain, ChainExpiry } from './types.js';
import type { QuoteUnit } from './units.js';

type Source = ChainExpiry['forwardSource'];

export interface ImpliedMarket extends Pick<Chain, 'market' | 'marketNeeds'> {
  /** For each slice. NaN where nothing gives the forward. */
  readonly forwards: readonly { readonly forward: number; readonly source: Source }[];
}

/** An implied rate with a standard error above the first is not fit for pricing, and above the second for anything. */
const RATE_ERRORS = { forPricing: 0.01, forQuotes: 0.1 };
const LARGEST_MISFIT = 0.12;
/** A forward this close, in years, is near enough to tell the spot. */
const NEAR_EXPIRY = 0.1;
/** A chain this short that implies a yield this large says nothing about later dividends. */
const SHORT_CHAIN = { years: 0.25, yield: 0.06 };

/** What the user must add before the quotes have forwards and discount factors. */
export function missingFromMarket(
  slices: readonly Slice[],
  stated: Stated,
  unit: QuoteUnit,
  { options }: Reading,
): Need[] {
  const pairs = unit === 'volatility' ? 0 : range(slices.map((slice) => pairsOf(slice.drafts).length))[1];
  const hasForwards = pairs > 0 || stated.forwards !== undefined;
  const hasRate = stated.rates || options.rate !== undefined || options.curve !== undefined;
  const needs: Need[] = [];
  if (!hasForwards && stated.spot === undefined) needs.push('spot');
  if (!hasRate && (unit === 'price' ? pairs < 2 : !hasForwards)) needs.push('rate');
  if (!hasForwards && !stated.yields && options.dividendYield === undefined) needs.push('dividendYield');
  return needs;
}

/** The forwards, and a market that reproduces them. Rates come from the user, the file or parity, in that order.
 * Forwards come from the file or parity wherever they can, since spot and options are seldom quoted together. */
export function implyMarket(
  slices: readonly Slice[],
  stated: Stated,
  unit: QuoteUnit,
  givenRate: Rate | undefined,
  reading: Reading,
): ImpliedMarket {
  const { options, notes } = reading;
  const marketNeeds: string[] = [];
  const times = slices.map((slice) => slice.expiry);
  const paired = slices.map(({ expiry, drafts }) => ({
    expiry,
    pairs: unit === 'volatility' ? [] : pairsOf(drafts),
  }));

  let rate =
    givenRate ?? (stated.rates && validate(zeroCurveSchema, curveThrough(times, stated.rates), 'rate'));
  if (rate === undefined && unit === 'price') {
    const implied = implyRates(paired);
    if (!implied || implied.error > RATE_ERRORS.forQuotes) throw askFor(reading, ['rate']);
    rate = implied.curve;
    const [first, last] = [rate.rates[0], rate.rates.at(-1)!].map((value) => `${(100 * value).toFixed(2)}%`);
    notes.push(
      `Interest rates are implied by put-call parity for European options: ${first} at the first expiry, ${last} at the last.`,
    );
    if (implied.misfit > LARGEST_MISFIT) {
      marketNeeds.push('--rate');
      notes.push(
        `${Math.round(100 * implied.misfit)}% of the pairs break parity, so the options may be American or the quotes stale. To price, give --rate.`,
      );
    } else if (implied.error > RATE_ERRORS.forPricing) {
      marketNeeds.push('--rate');
      notes.push(
        `These expiries fix the rate only to within ${show(100 * implied.error, 2)} percentage points. To price with it, give --rate.`,
      );
    }
  } else if (rate === undefined) {
    rate = 0;
    marketNeeds.push('--rate');
    notes.push(
      'These quotes do not depend on the interest rate, so prices are left undiscounted. To price, give --rate.',
    );
  } else if (unit === 'price') compareWithParity(rate, paired, reading);
  const discounts = times.map((time) => discountFactor({ rate }, time));

  const dividends = options.dividendYield ?? (stated.yields && curveThrough(times, stated.yields));
  const forwards = paired.map(({ expiry, pairs }, i): { forward: number; source: Source } => {
    if (stated.forwards?.[i]) return { forward: stated.forwards[i], source: 'file' };
    const implied = pairs.length === 0 ? NaN : parityForward(pairs, discounts[i], unit);
    if (implied > 0) return { forward: implied, source: 'parity' };
    if (dividends === undefined || stated.spot === undefined) return { forward: NaN, source: 'interpolated' };
    return {
      forward: (stated.spot * Math.exp(-zeroRate(dividends, expiry) * expiry)) / discounts[i],
      source: 'carry',
    };
  });
  const prepaid = curveThrough(
    times,
    forwards.map(({ forward }, i) => Math.log(forward * discounts[i])),
  );
  if (prepaid.times.length === 0)
    throw askFor(reading, stated.spot ? ['dividendYield'] : ['spot', 'dividendYield']);

  const spot = stated.spot ?? spotFromForwards(prepaid, dividends);
  if (stated.spot === undefined) {
    notes.push(`The file has no spot; the forwards lead back to ${show(spot)}.`);
    if (dividends === undefined && prepaid.times[0] > NEAR_EXPIRY) marketNeeds.push('--spot');
  }
  // A yield that matches a forward takes in dividends, borrowing costs and any lag between spot and quotes.
  const [nearest, farthest] = [prepaid.times[0], prepaid.times.at(-1)!];
  for (const [i, time] of times.entries()) {
    if (forwards[i].forward > 0 || time > 2 * farthest + NEAR_EXPIRY) continue;
    const anchor = Math.min(Math.max(time, nearest), farthest);
    const carry = ((zeroRate(prepaid, anchor) - Math.log(spot)) * time) / anchor;
    forwards[i].forward = (spot * Math.exp(carry)) / discounts[i];
  }
  const yields = forwards.map(({ forward }, i) => Math.log(spot / (forward * discounts[i])) / times[i]);
  const odd = yields.findIndex((value, i) => !Number.isNaN(value) && !isPlausibleYield(value, times[i]));
  if (odd >= 0) {
    throw new InputError(
      `${reading.table.name}: the spot ${show(spot)} does not fit the forward ${show(forwards[odd].forward)} of line ${slices[odd].drafts[0].line}. Check --spot.`,
      { field: 'spot' },
    );
  }
  describeForwards(forwards, notes);
  let dividendYield: Rate = curveThrough(times, yields);
  if (dividends !== undefined && forwards.every(({ source }) => source === 'carry')) {
    dividendYield = dividends;
  } else if (options.dividendYield !== undefined) {
    dividendYield = continueAt(dividendYield, options.dividendYield);
    notes.push('--dividend-yield applies only where the quotes give no forward, and after the last expiry.');
  } else if (
    farthest < SHORT_CHAIN.years &&
    Math.abs(zeroRate(dividendYield, farthest)) > SHORT_CHAIN.yield
  ) {
    marketNeeds.push('--dividend-yield');
    const implied = show(100 * zeroRate(dividendYield, farthest), 3);
    notes.push(
      `The yield of ${implied}% up to the last expiry may be one dividend or a stale spot. To price, give --dividend-yield.`,
    );
  }
  return { market: { spot, rate, dividendYield }, marketNeeds, forwards };
}

/** Gaps from the rate that parity implies: one worth a note, and one that early exercise cannot explain. */
const RATE_GAPS = { large: 0.03, absurd: 0.15 };

function compareWithParity(rate: Rate, paired: Parameters<typeof implyRates>[0], reading: Reading): void {
  const implied = implyRates(paired);
  if (!implied || implied.misfit > LARGEST_MISFIT || implied.error > RATE_ERRORS.forPricing) return;
  const [used, own] = [rate, implied.curve].map((curve) => zeroRate(curve, implied.curve.times.at(-1)!));
  const gap = Math.abs(used - own);
  const facts = `The interest rate is ${show(100 * used, 3)}%, but put-call parity implies ${show(100 * own, 2)}%.`;
  if (gap > RATE_GAPS.absurd && Math.abs(used / 100 - own) < RATE_GAPS.large) {
    throw new InputError(`${facts} If you meant ${show(used)}%, give --rate ${show(used / 100)}.`, {
      field: 'rate',
    });
  }
  if (gap > RATE_GAPS.large) reading.notes.push(`${facts} Unless the options are American, check the rate.`);
}

/** Through the values that are known. */
function curveThrough(times: readonly number[], values: readonly number[]): ZeroCurve {
  const isKnown = (_: number, i: number): boolean => !Number.isNaN(values[i]);
  return { times: times.filter(isKnown), rates: values.filter(isKnown) };
}

/** The curve with `later` as the running yield after its last time. */
function continueAt({ times, rates }: ZeroCurve, later: number): ZeroCurve {
  const [end, atEnd] = [times.at(-1)!, rates.at(-1)!];
  const added: number[] = [];
  for (let time = 1.1 * end; time < 50; time *= 1.1) added.push(time);
  return {
    times: [...times, ...added],
    rates: [...rates, ...added.map((time) => later + ((atEnd - later) * end) / time)],
  };
}

function parityForward(pairs: readonly Pair[], discount: number, unit: QuoteUnit): number {
  // In units of the underlying, a call less a put is 1 - strike / forward.
  if (unit === 'underlying') return median(pairs.map(({ strike, difference }) => strike / (1 - difference)));
  return fitParity(pairs, discount).forward;
}

/** Follows the logarithms of the discounted forwards back to today. */
function spotFromForwards({ times, rates: logs }: ZeroCurve, dividends: Rate | undefined): number {
  const later = times.findIndex((time) => time >= times[0] + 2 * NEAR_EXPIRY);
  const evident = later < 0 ? 0 : (logs[0] - logs[later]) / (times[later] - times[0]);
  return Math.exp(logs[0] + zeroRate(dividends ?? evident, times[0]) * times[0]);
}

const ORIGINS: Record<Source, string> = {
  parity: 'implied by put-call parity',
  file: 'from the file',
  carry: 'from the spot, the rate and the dividend yield',
  interpolated: 'from the neighbouring expiries, for want of a call and a put at one strike',
};

function describeForwards(forwards: ImpliedMarket['forwards'], notes: string[]): void {
  for (const [source, origin] of Object.entries(ORIGINS)) {
    const count = forwards.filter((one) => one.source === source && one.forward > 0).length;
    if (count === forwards.length) notes.push(`The forwards are ${origin}.`);
    else if (count > 0)
      notes.push(`The forwards of ${count} of the ${forwards.length} expiries are ${origin}.`);
  }
}
