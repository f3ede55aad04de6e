// One counterparty's rate products on the paths. All that no path has changed is valued as one trade.
import type { RateMarket } from '@kolmo/market';
import { totalOf } from '@kolmo/math';
import type { RateProduct } from '@kolmo/pricing';
import { discountsOf, type Exchange, type Flows, flowsOf, horizonOf } from '@kolmo/pricing/engine';
import { LaterRates, type Payment, settlementOf, statesOf } from '@kolmo/pricing/engine';
import type { Follower, Moment, PathTrade, PathValues, Trade } from '@kolmo/risk';
import type { ShortRateModel } from '@kolmo/sde';

export interface RateHolding {
  readonly product: RateProduct;
  readonly quantity: number;
}

interface Setting {
  readonly model: ShortRateModel;
  readonly market: RateMarket;
}

/** Payments that are made on some paths, or in some amount on each. */
interface Claim {
  readonly payments: readonly Payment[];
  readonly weights?: Float64Array;
}

/**
 * A swap is its notional on the start date against a bond. From then on that notional earns the overnight rate, and
 * the interest is paid with each coupon.
 */
interface RunningSwap extends Claim {
  /** The discount factors of the date from which interest runs. */
  since?: Float64Array;
}

/** Seconds on one path, roughly. */
const COSTS = { payment: 5e-9, path: 2e-7, option: 2e-6, call: 5e-5 };

const scaled = (payments: readonly Payment[], factor: number): Payment[] =>
  payments.map(({ time, amount }) => ({ time, amount: factor * amount }));

class RateFollower implements Follower {
  readonly #certain: Payment[] = [];
  readonly #swaps: RunningSwap[] = [];
  readonly #fixedCaplets: Claim[] = [];

  constructor(
    private readonly products: readonly (Flows & Pick<RateProduct, 'type'>)[],
    private readonly setting: Setting,
  ) {
    for (const { type, notional, payments } of products) {
      if (type === 'swap') this.#swaps.push({ payments: scaled(payments, notional) });
      else this.#certain.push(...scaled(payments, notional));
    }
  }

  async fix(now: Moment): Promise<void> {
    for (const { type, notional, options } of this.products) {
      // A bond option settles in cash, and leaves nothing.
      for (const option of type === 'bond-option' ? [] : options)
        if (option.expiry === now.time) await this.#expire(option, notional, type === 'swaption', now);
    }
    for (const swap of this.#swaps)
      if (swap.payments.some(({ time }) => time === now.time)) swap.since = now.rates.discount;
  }

  async value(now: Moment): Promise<PathValues[]> {
    const toCome = ({ payments }: Claim): Payment[] => payments.filter(({ time }) => time > now.time);
    const swaps = this.#swaps.filter((swap) => toCome(swap).length > 0);
    const everywhere = [{ payments: this.#certain }, ...swaps.filter(({ weights }) => !weights)].flatMap(
      toCome,
    );
    const values = new Float64Array(now.paths);
    for (const claim of [...swaps, ...this.#fixedCaplets]) {
      if (claim.weights && toCome(claim).length > 0)
        addProducts(values, 1, claim.weights, await this.#worth(toCome(claim), now));
    }
    const growth = now.rates.discount.map((discount) => 1 / discount);
    for (const { payments, since, weights } of swaps) {
      if (since) addProducts(values, payments[0].amount, since, growth, weights);
    }
    return [
      await this.#learned(now, [this.#payments(everywhere, now), ...this.#options(now)]),
      { values, error: 0 },
    ];
  }

  async #expire(option: Exchange, notional: number, isSwaption: boolean, now: Moment): Promise<void> {
    const { payments } = settlementOf(option);
    const gains = await this.#worth(payments, now);
    if (isSwaption) {
      this.#swaps.push({
        payments: scaled(payments, notional),
        weights: gains.map((gain) => Number(gain > 0)),
      });
      return;
    }
    const { time } = payments.at(-1)!;
    const bonds = await this.#worth([{ time, amount: 1 }], now);
    const weights = gains.map((gain, path) => Math.max(gain, 0) / bonds[path]);
    this.#fixedCaplets.push({ payments: [{ time, amount: notional }], weights });
  }

  #later({ time }: Moment): LaterRates {
    return new LaterRates(this.setting.model, this.setting.market, time);
  }

  #payments(payments: readonly Payment[], now: Moment): Omit<Trade, 'inputs'> {
    return {
      id: 'payments',
      cost: COSTS.path + COSTS.payment * payments.length,
      batchPricer: (states, { time: _, ...options }) => this.#later(now).payments(payments, states, options),
    };
  }

  #options(now: Moment): Omit<Trade, 'inputs'>[] {
    const open = this.products.map(({ notional, options }) => ({
      notional,
      options: options.filter(({ expiry }) => expiry > now.time),
    }));
    const count = totalOf(open, ({ options }) => options.length);
    if (count === 0) return [];
    const pricer = this.#later(now).options(open);
    return [
      {
        id: 'options',
        cost: COSTS.call + COSTS.option * count,
        batchPricer: (states, { time: _, ...options }) => pricer(states, options),
      },
    ];
  }

  #states({ rates }: Moment): Record<string, Float64Array> {
    return Object.fromEntries(statesOf(this.setting.model).map((name) => [name, rates[name]]));
  }

  #worth(payments: readonly Payment[], now: Moment): Promise<Float64Array> {
    return this.#later(now).payments(payments, this.#states(now), now.options);
  }

  #learned(now: Moment, trades: readonly Omit<Trade, 'inputs'>[]): Promise<PathValues> {
    const states = this.#states(now);
    const inputs = Object.fromEntries(Object.keys(states).map((factor) => [factor, { value: 0, factor }]));
    return now.value(
      trades.map((trade) => ({ ...trade, inputs })),
      states,
    );
  }
}

function addProducts(
  totals: Float64Array,
  factor: number,
  a: Float64Array,
  b: Float64Array,
  c?: Float64Array,
): void {
  for (let path = 0; path < totals.length; path++)
    totals[path] += factor * a[path] * b[path] * (c ? c[path] : 1);
}

export function rateTrade(id: string, holdings: readonly RateHolding[], setting: Setting): PathTrade {
  const { model, market } = setting;
  const products = holdings.map(({ product, quantity }) => {
    const flows = flowsOf(product, market, discountsOf(model, market));
    return { ...flows, type: product.type, notional: quantity * flows.notional };
  });
  const timesOf = (payments: readonly Payment[]): number[] => payments.map(({ time }) => time);
  const dates = products.map((flows) => {
    const { type, payments, options } = flows;
    const expiries = options.map(({ expiry }) => expiry);
    if (type === 'bond-option') return { fixed: [], paid: expiries, last: expiries[0] };
    const entered = options.map((option) => timesOf(settlementOf(option).payments));
    const resets = type === 'swap' ? timesOf(payments) : type === 'swaption' ? entered[0] : [];
    const paid = [...timesOf(payments), ...entered.flatMap((times) => times.slice(1))];
    return { fixed: [...expiries, ...resets.slice(0, -1)], paid, last: horizonOf(flows) };
  });
  return {
    id,
    maturity: dates.reduce((latest, { last }) => Math.max(latest, last), 0),
    fixingTimes: dates.flatMap(({ fixed }) => fixed),
    paymentTimes: dates.flatMap(({ paid }) => paid),
    follow: () => new RateFollower(products, setting),
  };
}
