// What payments and options are worth on a later date, given where a short-rate model then is.
import { add, column, defineKernel, intParameter, lookup, loop, mul, parameter, run } from '@kolmo/kernel';
import type { Kernel, RunOptions } from '@kolmo/kernel';
import { discountFactor, forwardRate, type RateMarket } from '@kolmo/market';
import type { ShortRateModel } from '@kolmo/sde';
import { bondOnPath, makesOwnCurve, modelValues, type States, structureCache } from '@kolmo/sde/engine';
import type { Flows, Payment } from './flows.js';
import { groupsOf } from './rows.js';
import { PRICES_ONLY, valueGroup } from './valuation.js';

/** The states that decide every bond's price. */
export const statesOf = ({ type }: ShortRateModel): string[] =>
  makesOwnCurve(type) ? ['r'] : type === 'g2' ? ['x', 'y'] : ['x'];

const kernels = /* @__PURE__ */ structureCache<Kernel>();

function paymentsKernel(model: ShortRateModel): Kernel {
  const states = Object.fromEntries(statesOf(model).map((name) => [name, column(name)]));
  const value = loop({
    count: intParameter('payments'),
    state: 0,
    step(total, k) {
      const terms = { time: parameter('now'), term: lookup('terms', k), spread: lookup('forwards', k) };
      return add(total, mul(lookup('amounts', k), bondOnPath(model.type, states, terms)));
    },
  });
  return defineKernel({ outputs: { value } });
}

/** Times still count from today, and none may be before `now`. Each row of `states` gives one value. */
export class LaterRates {
  constructor(
    private readonly model: ShortRateModel,
    private readonly market: RateMarket,
    private readonly now: number,
  ) {}

  async payments(payments: readonly Payment[], states: States, options: RunOptions): Promise<Float64Array> {
    const { model, market, now } = this;
    const due = new Map([[now, 0]]);
    for (const { time, amount } of payments) due.set(time, (due.get(time) ?? 0) + amount);
    const parameters = {
      ...modelValues(model),
      rate: 0,
      curveLevel: 0,
      now,
      payments: due.size,
      terms: Float64Array.from(due.keys(), (time) => time - now),
      forwards: Float64Array.from(due.keys(), (time) => forwardRate(market.rate, now, time)),
      amounts: Float64Array.from(due.values()),
    };
    const call = { rows: states[statesOf(model)[0]].length, columns: states, parameters };
    return (
      await run(
        kernels(model.type, () => paymentsKernel(model)),
        call,
        options,
      )
    ).outputs.value;
  }

  /** A pricer of the sum of these products' options. */
  options(
    products: readonly Pick<Flows, 'notional' | 'options'>[],
  ): (states: States, options: RunOptions) => Promise<Float64Array> {
    const { model, market, now } = this;
    const fromNow = <One extends Payment>(payment: One): One => ({ ...payment, time: payment.time - now });
    const aged = products.map(({ notional, options }) => ({
      notional,
      payments: [],
      details: {},
      options: options.map((option) => ({
        ...option,
        expiry: option.expiry - now,
        cash: fromNow(option.cash),
        bond: option.bond.map(fromNow),
      })),
    }));
    const groups = groupsOf(aged, (term) => discountFactor(market, now + term) / discountFactor(market, now));
    const names = statesOf(model);
    return async (states, options) => {
      const totals = new Float64Array(states[names[0]].length);
      for (const row of totals.keys()) {
        const later = { now, ...Object.fromEntries(names.map((name) => [name, states[name][row]])) };
        const there = 'r0' in model ? { ...model, r0: states.r[row] } : model;
        for (const group of groups) {
          const settings = { wanted: PRICES_ONLY, nodes: undefined };
          const { outputs } = await valueGroup({ ...group, later }, there, settings, options);
          outputs.price.forEach((price, k) => (totals[row] += aged[group.owners[k]].notional * price));
        }
      }
      return totals;
    };
  }
}
