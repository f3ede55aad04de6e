// Quoted swaptions, laid out for a fit. Their schedules are kept from one book to the next, so that the same grid on
// another curve, as in a history or a training set, costs only its discount factors.
import { boundRun, InputError, type RunOptions, type Runtime } from '@kolmo/kernel';
import {
  discountFactor,
  validate,
  type MarketInput,
  type RateMarket,
  type SwaptionQuote,
} from '@kolmo/market';
import * as z from 'zod';
import { curveNotes } from '../market-notes.js';
import { flowsOf, horizonOf } from './flows.js';
import { kernelOf, outputFor } from './kernels.js';
import { checkedMarket } from './models.js';
import { rateProductSchema, type Swaption } from './products.js';
import { type Group, groupsOf, MOST_PAYMENTS } from './rows.js';
import { nominalYears } from './timeline.js';
import { quadratureValues, tapeFor } from './valuation.js';

/** Of the fixed leg, as on a swaption. With any but `every`, periods fall on dates counted from the market's. */
export type SwapConventions = Pick<Swaption, 'every' | 'dayCount' | 'calendar' | 'settlementDays'>;

type Terms = Pick<SwaptionQuote, 'expiry' | 'tenor' | 'strike' | 'strikeOffset'>;

export interface SwaptionBookOptions {
  /** Not checked. */
  readonly swaptions: readonly Terms[];
  readonly market: Partial<MarketInput>;
  readonly conventions?: SwapConventions | undefined;
}

export interface SwaptionValues {
  readonly values: Float64Array;
  /** Run after run of derivatives, in the order of the parameters. */
  readonly slopes: Float64Array | undefined;
  readonly runtime: Runtime;
}

const PARAMETERS = { 'hull-white': ['a', 'sigma'], g2: ['a', 'sigma', 'b', 'eta', 'rho'] };

const unchecked = z.unknown().optional();
const conventionsSchema = z.strictObject({
  every: unchecked,
  dayCount: unchecked,
  calendar: unchecked,
  settlementDays: unchecked,
});

interface Schedules {
  /** At a strike of 0 and discount factors of 1. */
  readonly groups: readonly Group[];
  /** The distinct times of payments, and for each group the place among them of every start and payment. */
  readonly times: readonly number[];
  readonly places: readonly Readonly<Record<'start' | 'times', Float64Array>>[];
  readonly horizon: number;
}

/** A length in years as a tenor, for which months come first. */
function tenorOf(years: number): string {
  const months = Math.round(12 * years);
  return Math.abs(12 * years - months) < 1e-6 ? `${months}M` : `${Math.round(365 * years)}D`;
}

function schedulesOf(
  swaptions: readonly Terms[],
  dating: Partial<RateMarket> | undefined,
  conventions: SwapConventions,
): Schedules {
  const usual = { type: 'swaption', side: 'payer', strike: 0, expiry: 1, tenor: 1, ...conventions };
  const product = validate(rateProductSchema, usual, 'conventions') as Swaption;
  const payments =
    swaptions.reduce((total, { tenor }) => total + tenor, 0) / nominalYears(product.every ?? 1);
  if (payments > MOST_PAYMENTS) {
    const message = `The swaptions must have at most ${MOST_PAYMENTS} periods in all, got ${Math.round(payments)}.`;
    throw new InputError(message, { field: 'quotes' });
  }
  const flows = swaptions.map(({ expiry, tenor }) => {
    const lengths = dating ? { expiry: tenorOf(expiry), tenor: tenorOf(tenor) } : { expiry, tenor };
    return flowsOf({ ...product, ...lengths }, dating ?? {}, () => 1);
  });
  const groups = groupsOf(flows, () => 1);
  const known = new Map<number, number>();
  const placeOf = (time: number): number => known.get(time) ?? known.set(time, known.size).size - 1;
  const places = groups.map(({ columns }) => ({
    start: columns.start.map(placeOf),
    times: columns.times.map(placeOf),
  }));
  const horizon = flows.reduce((last, each) => Math.max(last, horizonOf(each)), 0);
  return { groups, times: [...known.keys()], places, horizon };
}

let latest: { key: string; lengths: readonly Terms[]; schedules: Schedules } | undefined;

function keptSchedules(
  swaptions: readonly Terms[],
  market: RateMarket,
  conventions: SwapConventions,
): Schedules {
  const { date, dayCount, calendar } = market;
  const isOnDates = calendar ?? conventions.dayCount ?? conventions.calendar ?? conventions.settlementDays;
  const dating = isOnDates && date ? { date, dayCount, calendar } : undefined;
  const key = JSON.stringify([conventions, dating]);
  const isSame = ({ expiry, tenor }: Terms, i: number): boolean =>
    expiry === swaptions[i].expiry && tenor === swaptions[i].tenor;
  if (latest?.key !== key || latest.lengths.length !== swaptions.length || !latest.lengths.every(isSame)) {
    const lengths = swaptions.map(({ expiry, tenor }) => ({ expiry, tenor }));
    latest = { key, lengths, schedules: schedulesOf(swaptions, dating, conventions) };
  }
  return latest.schedules;
}

/** Payers from the par rate up and receivers below it, for a notional of 1. */
export class SwaptionBook {
  readonly expiry: Float64Array;
  readonly parRate: Float64Array;
  readonly annuity: Float64Array;
  readonly strike: Float64Array;
  /** Says if the swaps go on beyond the curve. */
  readonly notes: readonly string[];
  readonly #groups: readonly Group[];

  constructor({ swaptions, market: given, conventions = {} }: SwaptionBookOptions) {
    const market = checkedMarket(undefined, given);
    validate(conventionsSchema, conventions, 'conventions');
    const { groups, times, places, horizon } = keptSchedules(swaptions, market, conventions);
    [this.expiry, this.parRate, this.annuity, this.strike] = [0, 1, 2, 3].map(
      () => new Float64Array(swaptions.length),
    );
    const factors = times.map((time) => discountFactor(market, time));
    this.#groups = groups.map((group, k) => this.#onCurve(group, places[k], factors, swaptions));
    this.notes = curveNotes({ rate: market.rate }, horizon);
  }

  #onCurve(
    { size, owners, columns }: Group,
    { start, times }: Schedules['places'][number],
    factors: readonly number[],
    swaptions: readonly Terms[],
  ): Group {
    const { accruals, bond: principal, expiry } = columns;
    const [sign, cash] = [new Float64Array(owners.length), new Float64Array(owners.length)];
    const bond = new Float64Array(principal.length);
    for (let row = 0; row < owners.length; row++) {
      const i = owners[row];
      const end = (row + 1) * size;
      let annuity = 0;
      for (let at = row * size; at < end; at++) annuity += accruals[at] * factors[times[at]];
      cash[row] = factors[start[row]];
      const parRate = (cash[row] - factors[times[end - 1]]) / annuity;
      const strike = swaptions[i].strike ?? parRate + (swaptions[i].strikeOffset ?? 0);
      for (let at = row * size; at < end; at++)
        bond[at] = (principal[at] + strike * accruals[at]) * factors[times[at]];
      sign[row] = strike >= parRate ? 1 : -1;
      this.expiry[i] = expiry[row];
      this.parRate[i] = parRate;
      this.annuity[i] = annuity;
      this.strike[i] = strike;
    }
    return {
      size,
      owners,
      columns: { expiry, start: columns.start, times: columns.times, sign, cash, bond },
    };
  }

  /** Prices from a, sigma and for G2++ b, eta and rho, which are not checked. `nodes` is as for a `RateBook`. */
  pricer(
    type: keyof typeof PARAMETERS,
    { nodes = 8, device, threads, executor, signal }: RunOptions & { readonly nodes?: number } = {},
  ): (parameters: ArrayLike<number>, wantsSlopes: boolean) => Promise<SwaptionValues> {
    const names = PARAMETERS[type];
    const [inputs, outputs] = [names.map((name) => `model.${name}`), ['price', ...names.map(outputFor)]];
    const count = this.expiry.length;
    const options = { device, threads, executor, signal };
    const quadrature = type === 'g2' ? quadratureValues(nodes) : {};
    const runsWith = (parameters: readonly string[]): ReturnType<typeof boundRun<string, never>>[] =>
      this.#groups.map(({ size, owners, columns }) => {
        const mostNodes = tapeFor(nodes, parameters.length > 0);
        const kernel = kernelOf({ type, size, parameters, rho: false, gamma: false, mostNodes });
        return boundRun(kernel, { rows: owners.length, parameters: quadrature, columns }, inputs, options);
      });
    const runs: ReturnType<typeof runsWith>[] = [];
    return async (given, wantsSlopes) => {
      const x = Array.from(given);
      const all = new Float64Array(wantsSlopes ? count * outputs.length : count);
      const chosen = (runs[Number(wantsSlopes)] ??= runsWith(wantsSlopes ? names : []));
      let runtime!: Runtime;
      for (let k = 0; k < chosen.length; k++) {
        const { owners } = this.#groups[k];
        const answer = chosen[k](x);
        // Awaiting a ready answer would let another call overwrite it.
        const found = answer instanceof Promise ? await answer : answer;
        for (let j = 0; j * count < all.length; j++) place(owners, found.outputs[outputs[j]], all, j * count);
        runtime = found.runtime;
      }
      return {
        values: all.subarray(0, count),
        slopes: wantsSlopes ? all.subarray(count) : undefined,
        runtime,
      };
    };
  }
}

function place(owners: Int32Array, source: Float64Array, target: Float64Array, offset: number): void {
  for (let row = 0; row < owners.length; row++) target[offset + owners[row]] = source[row];
}
