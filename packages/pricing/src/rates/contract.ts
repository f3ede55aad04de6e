// A rate product on a simulated path. Each payment and each expiry is a date of the walk.
import { add, dot, iota, lookup, max, mul, toExpr, type Expr } from '@kolmo/kernel';
import type { RateMarket } from '@kolmo/market';
import type { ShortRateModel } from '@kolmo/sde';
import { bondOnPath, forwardSpread } from '@kolmo/sde/engine';
import { type Contract, type Payoff, UNREACHABLE } from '../products/contract.js';
import { type Flows, flowsOf, type Payment } from './flows.js';
import { discountsOf } from './models.js';
import type { RateProduct } from './products.js';
import { roomFor } from './rows.js';

/** On `time` the holder gets what `payments` are then worth, or `floor` if that is more. */
interface Settlement {
  readonly time: number;
  readonly payments: readonly Payment[];
  readonly floor: number;
}

function settlementsOf({ payments, options }: Flows): Settlement[] {
  const certain = payments.map((payment) => ({
    time: payment.time,
    payments: [payment],
    floor: -UNREACHABLE,
  }));
  const optional = options.map(({ expiry, sign, cash, bond }) => ({
    time: expiry,
    payments: [cash, ...bond].map(({ time, amount }, k) => ({
      time,
      amount: (k === 0 ? sign : -sign) * amount,
    })),
    floor: 0,
  }));
  const all = [...certain, ...optional].sort((a, b) => a.time - b.time);
  return all.length > 0 ? all : [{ time: 0, payments: [], floor: 0 }];
}

export function rateContract(product: RateProduct, model: ShortRateModel, market: RateMarket): Contract {
  const flows = flowsOf(product, market, discountsOf(model, market));
  const settlements = settlementsOf(flows);
  const size = roomFor(settlements.reduce((most, { payments }) => Math.max(most, payments.length), 1));
  const table = (entry: (payment: Payment, date: number) => number): number[] =>
    settlements.flatMap(({ time, payments }) =>
      Array.from({ length: size }, (_, k) => entry(payments[k] ?? { time, amount: 0 }, time)),
    );

  const payoff: Payoff<number> = {
    start: () => 0,
    observe(paid, { variables }, { index, time, discount }) {
      const row = (name: string): Expr => lookup(`product.${name}`, add(mul(index, size), iota(size)));
      const bonds = bondOnPath(model.type, variables, { time, term: row('terms'), spread: row('spreads') });
      return add(paid, mul(discount, max(dot(row('amounts'), bonds), lookup('product.floors', index))));
    },
    pay: () => toExpr(0),
    paidEarlier: (paid) => paid,
  };
  return {
    key: `rates ${size}`,
    values: {
      'product.terms': table(({ time }, date) => time - date),
      'product.spreads': table(({ time }, date) => forwardSpread(market.rate, date, time)),
      'product.amounts': table(({ amount }) => flows.notional * amount),
      'product.floors': settlements.map(({ floor }) => floor),
    },
    expiry: settlements.at(-1)!.time,
    fixings: settlements.map(({ time }) => time),
    payoff: payoff as Payoff<unknown>,
    resembles: { on: 'last', sign: 1 },
  };
}
