// Every rate product is some certain payments and some options to exchange cash for a bond.
import type { Dating } from '@kolmo/market';
import { type Period, periodsOf } from './periods.js';
import { AT_THE_MONEY, ICMA } from './products.js';
import type { Bond, BondOption, CapFloor, RateProduct, Swap, Swaption } from './products.js';
import { isDate, type Point, refuse, Timeline } from './timeline.js';

/** Times are years from today, and amounts are per unit of notional. */
export interface Payment {
  readonly time: number;
  readonly amount: number;
}

export interface Coupon extends Payment {
  /** How much `amount` rises with the fixed rate. */
  readonly accrual: number;
}

/** The right, at `expiry`, to give `bond` for `cash` (sign 1: a payer swaption, caplet or put) or the reverse. */
export interface Exchange {
  readonly expiry: number;
  readonly sign: number;
  readonly cash: Payment;
  /** In order, and none before `cash`. */
  readonly bond: readonly Coupon[];
  /** The fixed rate. */
  readonly strike: number;
}

/** What today's curve says about a product, whatever the volatility. */
export interface RateDetails {
  /** The fixed rate at which a swap over the product's periods is worth nothing. */
  readonly parRate?: number;
  /** Today's value of a fixed rate of 1.00 over those periods, per unit of notional. */
  readonly annuity?: number;
  /** Of a bond. Its clean price is its price less this. */
  readonly accruedInterest?: number;
}

export interface Flows {
  readonly notional: number;
  readonly payments: readonly Payment[];
  readonly options: readonly Exchange[];
  readonly details: RateDetails;
}

/** The time of the last payment. */
export const horizonOf = ({ payments, options }: Flows): number =>
  Math.max(payments.at(-1)?.time ?? 0, options.at(-1)?.bond.at(-1)?.time ?? 0);

export type Discount = (time: number) => number;
type Parts = Partial<Omit<Flows, 'notional'>>;

function couponsOf(periods: readonly Period[], rate: number, line: Timeline): Coupon[] {
  return periods.map(({ payment, accrual }, k) => ({
    time: Math.max(line.years(payment), 0),
    amount: rate * accrual + Number(k === periods.length - 1),
    accrual,
  }));
}

/** The par rate and annuity of the swap that an exchange stands for. */
export function swapTerms(
  { cash, bond }: Pick<Exchange, 'cash' | 'bond'>,
  discount: Discount,
): { parRate: number; annuity: number } {
  const annuity = bond.reduce((total, { time, accrual }) => total + accrual * discount(time), 0);
  return { parRate: (discount(cash.time) - discount(bond.at(-1)!.time)) / annuity, annuity };
}

/** The periods paid after `date`. A bond that matures on that date still has its last payment. */
function unpaidAt(date: Point, bond: Bond | BondOption, line: Timeline): Period[] {
  const periods = periodsOf(bond, { every: '1Y', dayCount: ICMA, start: line.today, isBond: true }, line);
  const last = periods.at(-1)!;
  if (line.isBefore(last.payment, date))
    refuse('maturity', `must not be before ${date}, got ${last.payment}`);
  return periods.filter((period) => period === last || line.isBefore(date, period.payment));
}

function bondParts(bond: Bond, line: Timeline): Parts {
  const periods = unpaidAt(line.today, bond, line);
  const accrued = periods.reduce((total, period) => total + period.accrued, 0);
  const details = { accruedInterest: (bond.notional ?? 1) * bond.coupon * accrued };
  return { payments: couponsOf(periods, bond.coupon, line), details };
}

function bondOptionParts(option: BondOption, line: Timeline): Parts {
  const { coupon = 0, right, strike } = option;
  const date = line.point(option.expiry, 'expiry');
  const expiry = line.ahead(date, 'expiry');
  const bond = couponsOf(unpaidAt(date, option, line), coupon, line).slice(coupon === 0 ? -1 : 0);
  const cash = { time: expiry, amount: strike };
  return { options: [{ expiry, sign: right === 'put' ? 1 : -1, cash, bond, strike: coupon }] };
}

/** The swap over some periods, none of which has started. */
export function swapOver(
  periods: readonly Period[],
  rate: Swap['strike'],
  line: Timeline,
  discount: Discount,
): Omit<Exchange, 'expiry' | 'sign'> & { details: RateDetails } {
  const cash = { time: line.ahead(periods[0].start, 'start'), amount: 1 };
  const principal = couponsOf(periods, 0, line);
  const details = swapTerms({ cash, bond: principal }, discount);
  if (!(details.annuity > 0)) refuse('dayCount', 'must count some time between the start and the end');
  const strike = rate === AT_THE_MONEY ? details.parRate : rate;
  const bond = principal.map(({ time, amount, accrual }) => ({
    time,
    amount: amount + strike * accrual,
    accrual,
  }));
  return { cash, bond, strike, details };
}

const FIXED_LEG = { every: '1Y', dayCount: '30/360' } as const;
export const signOf = ({ side }: Pick<Swap, 'side'>): number => (side === 'payer' ? 1 : -1);

function swapParts(swap: Swap, line: Timeline, discount: Discount): Parts {
  const periods = periodsOf(swap, { ...FIXED_LEG, start: line.today }, line);
  const { cash, bond, details } = swapOver(periods, swap.strike, line, discount);
  const paid =
    (sign: number) =>
    ({ time, amount }: Payment) => ({ time, amount: sign * amount });
  return { payments: [paid(signOf(swap))(cash), ...bond.map(paid(-signOf(swap)))], details };
}

/** The periods of the swap that a swaption expiring on `date` enters. */
export function swaptionPeriods(
  swaption: Omit<Swaption, 'type' | 'expiry'>,
  date: Point,
  line: Timeline,
): Period[] {
  const startingAfter = (days: number | undefined): Period[] =>
    periodsOf(swaption, { ...FIXED_LEG, start: line.businessDaysAfter(date, days, 'settlementDays') }, line);
  const usual = startingAfter(swaption.settlementDays);
  // From an expiry on a closed day, the convention may move the start back before it.
  const periods = isDate(date) && line.isBefore(usual[0].start, date) ? startingAfter(1) : usual;
  if (line.isBefore(periods[0].start, date)) {
    refuse('expiry', `must not be after the swap's start (${periods[0].start}), got ${date}`);
  }
  return periods;
}

function swaptionParts(swaption: Swaption, line: Timeline, discount: Discount): Parts {
  const date = line.point(swaption.expiry, 'expiry');
  const expiry = line.ahead(date, 'expiry');
  const periods = swaptionPeriods(swaption, date, line);
  const { details, ...swap } = swapOver(periods, swaption.strike, line, discount);
  return { options: [{ ...swap, expiry, sign: signOf(swaption) }], details };
}

function capParts(cap: CapFloor, line: Timeline, discount: Discount): Parts {
  const periods = periodsOf(cap, { every: '3M', dayCount: 'Act/360', start: line.today }, line).filter(
    ({ payment, accrual }) => accrual > 0 && line.isBefore(line.today, payment),
  );
  const fixings = periods.map(({ start }) =>
    line.businessDaysAfter(start, -(cap.fixingDays ?? 0), 'fixingDays'),
  );
  const known = [cap.knownRates ?? []].flat();
  const past = fixings.filter((fixing) => line.isBefore(fixing, line.today));
  if (known.length !== past.length) {
    const which =
      past.length > 0 ? `the rate fixed on ${past.join(' and that on ')}` : 'no rate, as none is fixed yet';
    refuse('knownRates', `must give ${which}, got ${known.length} rates`);
  }
  const open = periods.slice(known.length);
  const swap = open.length > 0 ? swapOver(open, cap.strike, line, discount) : undefined;
  const strike = swap?.strike ?? cap.strike;
  if (strike === AT_THE_MONEY) refuse('strike', 'must be a number when every rate is fixed');
  const sign = cap.type === 'cap' ? 1 : -1;
  const payments = known.map((rate, k) => ({
    time: line.years(periods[k].payment),
    amount: periods[k].accrual * Math.max(sign * (rate - strike), 0),
  }));
  const options = open.map((period, k) => ({
    expiry: line.years(fixings[known.length + k]),
    sign,
    cash: { time: line.years(period.start), amount: 1 },
    bond: couponsOf([period], strike, line),
    strike,
  }));
  return { payments, options, details: swap?.details ?? {} };
}

function partsOf(product: RateProduct, line: Timeline, discount: Discount): Parts {
  switch (product.type) {
    case 'zero-bond':
      return {
        payments: [{ time: line.ahead(line.point(product.maturity, 'maturity'), 'maturity'), amount: 1 }],
      };
    case 'bond':
      return bondParts(product, line);
    case 'bond-option':
      return bondOptionParts(product, line);
    case 'swap':
      return swapParts(product, line, discount);
    case 'swaption':
      return swaptionParts(product, line, discount);
    case 'cap':
    case 'floor':
      return capParts(product, line, discount);
  }
}

/** The product must have passed its schema. */
export function flowsOf(product: RateProduct, market: Dating, discount: Discount): Flows {
  const line = new Timeline(market, 'calendar' in product ? product.calendar : undefined);
  const { payments = [], options = [], details = {} } = partsOf(product, line, discount);
  return { notional: product.notional ?? 1, payments, options, details };
}
