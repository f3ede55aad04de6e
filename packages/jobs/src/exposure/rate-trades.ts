// One counterparty's rate products on the paths. All that no path has changed is valued as one trade.
import type { RateMarket } from '@kolmo/market';
import { addMultiple, totalOf } from '@kolmo/math';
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
const COSTS = { payment: 5e-9, option: 2e-6, call: 5e-5 };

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
    const parts = [await this.#on(now, [this.#payments(everywhere, now), ...this.#options(now)])];
    for (const claim of [...swaps, ...this.#fixedCaplets]) {
      if (claim.weights && toCome(claim).length > 0)
        parts.push(await this.#on(now, [this.#payments(toCome(claim), now)], claim.weights));
    }
    return [...parts, { values: floatingLegs(swaps, now), error: 0 }];
  }

  async #expire(option: Exchange, notional: number, isSwaption: boolean, now: Moment): Promise<void> {
    const { payments } = settlementOf(option);
    const worth = async (some: readonly Payment[]): Promise<Float64Array> =>
      (await this.#on(now, [this.#payments(some, now)])).values;
    const gains = await worth(payments);
    if (isSwaption) {
      this.#swaps.push({
        payments: scaled(payments, notional),
        weights: gains.map((gain) => Number(gain > 0)),
      });
      return;
    }
    const { time } = payments.at(-1)!;
    const bonds = await worth([{ time, amount: 1 }]);
    const weights = gains.map((gain, path) => Math.max(gain, 0) / bonds[path]);
    this.#fixedCaplets.push({ payments: [{ time, amount: notional }], weights });
  }

  #later({ time }: Moment): LaterRates {
    return new LaterRates(this.setting.model, this.setting.market, time);
  }

  #payments(payments: readonly Payment[], now: Moment): Omit<Trade, 'inputs'> {
    return {
      id: 'payments',
      cost: COSTS.payment * (payments.length + 1),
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

  #on(now: Moment, trades: readonly Omit<Trade, 'inputs'>[], weights?: Float64Array): Promise<PathValues> {
    const names = statesOf(this.setting.model);
    const inputs = Object.fromEntries(names.map((factor) => [factor, { value: 0, factor }]));
    const columns = Object.fromEntries(names.map((name) => [name, now.rates[name]]));
    return now.value(
      trades.map((trade) => ({ ...trade, inputs })),
      columns,
      weights,
    );
  }
}

function floatingLegs(swaps: readonly RunningSwap[], { paths, rates }: Moment): Float64Array {
  const values = new Float64Array(paths);
  for (const { payments, since, weights } of swaps) {
    if (since)
      addMultiple(values, payments[0].amount, weights ? since.map((x, path) => x * weights[path]) : since);
  }
  return values.map((value, path) => value / rates.discount[path]);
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
