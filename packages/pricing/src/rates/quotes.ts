// The quoted volatility that gives a swaption, or every period of a cap or floor, a price.
import { InputError } from '@kolmo/kernel/errors';
import { totalOf } from '@kolmo/math';
import { bachelier, black, impliedVolatility } from '../analytic/index.js';
import { type Discount, type Flows, swapTerms } from './flows.js';
import type { Quoting } from './models.js';

/** One period or swap, as an option on its rate. */
interface RateOption {
  readonly annuity: number;
  readonly terms: { right: 'call' | 'put'; forward: number; strike: number; expiry: number };
}

/** Per unit of notional. Prices are sums of discount factors, and carry their rounding. */
const ROUNDING = 1e-14;
const LARGEST_VOLATILITY = 9.99;

const payoffOf = ({ annuity, terms: { right, forward, strike } }: RateOption): number =>
  annuity * Math.max(right === 'call' ? forward - strike : strike - forward, 0);

function optionsOnRates({ options }: Flows, quoting: Quoting, discount: Discount): RateOption[] {
  const shift = quoting.type === 'black' ? (quoting.shift ?? 0) : 0;
  return options.map((option) => {
    const { parRate, annuity } = swapTerms(option, discount);
    const right = option.sign > 0 ? 'call' : 'put';
    return {
      annuity,
      terms: { right, forward: parRate + shift, strike: option.strike + shift, expiry: option.expiry },
    };
  });
}

/** Why a lognormal quote does not fit a product, if it does not. */
export function shiftFault(flows: Flows, quoting: Quoting, discount: Discount): InputError | undefined {
  if (quoting.type !== 'black') return undefined;
  const live = optionsOnRates(flows, quoting, discount).filter(({ terms }) => terms.expiry > 0);
  if (live.every(({ terms }) => terms.forward > 0 && terms.strike >= 0)) return undefined;
  const { shift = 0 } = quoting;
  const needed = shift - live.reduce((least, { terms }) => Math.min(least, terms.forward, terms.strike), 0);
  const message = `A lognormal volatility needs positive rates, but a forward rate or the strike is ${(-needed).toPrecision(4)}. Give a shift above ${needed.toPrecision(4)} (got ${shift}), or a "bachelier" volatility.`;
  return new InputError(message, { field: 'model.shift' });
}

/** Newton's method inside a bracket. The value rises with the volatility. */
function flatVolatility(options: readonly RateOption[], value: number, quoting: Quoting): number {
  const formula = quoting.type === 'black' ? black : bachelier;
  let [low, high] = [0, LARGEST_VOLATILITY];
  let volatility = quoting.type === 'black' ? 0.3 : 0.01;
  for (let step = 0; step < 200; step++) {
    let [gap, vega] = [-value, 0];
    for (const { annuity, terms } of options) {
      const found = formula({ ...terms, volatility });
      gap += annuity * found.price;
      vega += annuity * found.vega;
    }
    if (gap > 0) high = volatility;
    else low = volatility;
    const next = volatility - gap / vega;
    if (Math.abs(next - volatility) <= 1e-13 * volatility) return next;
    volatility = next > low && next < high ? next : (low + high) / 2;
    if (high - low <= 1e-14 * high) break;
  }
  return high < LARGEST_VOLATILITY ? volatility : NaN;
}

/** Throws an `InputError` with the cause if no volatility gives the price. */
export function quotedVolatility(flows: Flows, price: number, quoting: Quoting, discount: Discount): number {
  const refuse = (rule: string): never => {
    throw new InputError(`price must ${rule}, got ${price}.`, { field: 'price' });
  };
  if (!Number.isFinite(price)) refuse('be a finite number');
  const fault = shiftFault(flows, quoting, discount);
  if (fault) throw fault;

  const all = optionsOnRates(flows, quoting, discount);
  const live = all.filter(({ terms }) => terms.expiry > 0 && (quoting.type !== 'black' || terms.strike > 0));
  const least =
    totalOf(all, payoffOf) + totalOf(flows.payments, ({ time, amount }) => amount * discount(time));
  const timeValue = price / flows.notional - least;
  const slack = ROUNDING * (1 + totalOf(all, ({ annuity }) => annuity));
  const bound = (value: number): number => Number((flows.notional * value).toPrecision(10));
  if (timeValue < -slack) refuse(`be at least ${bound(least)}, the value at a volatility of 0`);
  if (timeValue <= 0 || (live.length === 0 && timeValue <= slack)) return 0;
  if (live.length === 0) refuse(`be ${bound(least)}, which no volatility changes`);

  const most = totalOf(live, ({ annuity, terms }) => annuity * Math.min(terms.forward, terms.strike));
  if (quoting.type === 'black' && timeValue >= most) {
    refuse(`be below ${bound(least + most)}, the most that a lognormal volatility with this shift gives`);
  }
  // Out of the money, a price is all time value.
  const outside = live.map(({ annuity, terms }): RateOption => ({
    annuity,
    terms: { ...terms, right: terms.forward > terms.strike ? 'put' : 'call' },
  }));
  const [{ annuity, terms }] = outside;
  const volatility =
    live.length === 1
      ? impliedVolatility({ model: quoting.type, ...terms, price: timeValue / annuity }).volatility
      : flatVolatility(outside, timeValue, quoting);
  return Number.isNaN(volatility) ? refuse(`need a volatility below ${LARGEST_VOLATILITY}`) : volatility;
}
