// A rate product on a simulated path. Each payment and each expiry is a date of the walk.
import { add, dot, iota, lookup, max, mul, toExpr, type Expr } from '@kolmo/kernel';
import type { RateMarket } from '@kolmo/market';
import type { ShortRateModel } from '@kolmo/sde';
import { bondOnPath, forwardSpread, type KernelValues, type Snapshot } from '@kolmo/sde/engine';
import { type Contract, type Payoff, UNREACHABLE } from '../products/contract.js';
import { type Exchange, type Flows, flowsOf, type Payment } from './flows.js';
import { discountsOf } from './models.js';
import type { RateProduct } from './products.js';
import { roomFor } from './rows.js';

/** On `time` the holder gets what `payments` are then worth, or `floor` if that is more. */
export interface Settlement {
  readonly time: number;
  readonly payments: readonly Payment[];
  readonly floor: number;
}

export const settlementOf = ({ expiry, sign, cash, bond }: Exchange): Settlement => ({
  time: expiry,
  payments: [cash, ...bond].map(({ time, amount }, k) => ({
    time,
    amount: (k === 0 ? sign : -sign) * amount,
  })),
  floor: 0,
});

function settlementsOf({ payments, options }: Flows): Settlement[] {
  const certain = payments.map((payment) => ({
    time: payment.time,
    payments: [payment],
    floor: -UNREACHABLE,
  }));
  const all = [...certain, ...options.map(settlementOf)].sort((a, b) => a.time - b.time);
  return all.length > 0 ? all : [{ time: 0, payments: [], floor: 0 }];
}

/** Lists of payments, one for each of some dates, as tables and a formula. */
export interface PaymentTable {
  readonly key: string;
  readonly values: KernelValues;
  /** What the payments of the date with this index are worth on that date. */
  worth(variables: Snapshot['variables'], index: Expr, time: Expr): Expr;
}

export function paymentTable(
  settlements: readonly Omit<Settlement, 'floor'>[],
  notional: number,
  model: ShortRateModel,
  market: RateMarket,
): PaymentTable {
  const size = roomFor(settlements.reduce((most, { payments }) => Math.max(most, payments.length), 1));
  const table = (entry: (payment: Payment, date: number) => number): number[] =>
    settlements.flatMap(({ time, payments }) =>
      Array.from({ length: size }, (_, k) => entry(payments[k] ?? { time, amount: 0 }, time)),
    );
  return {
    key: `rates ${size}`,
    values: {
      'product.terms': table(({ time }, date) => time - date),
      'product.spreads': table(({ time }, date) => forwardSpread(market.rate, date, time)),
      'product.amounts': table(({ amount }) => notional * amount),
    },
    worth(variables, index, time) {
      const row = (name: string): Expr => lookup(`product.${name}`, add(mul(index, size), iota(size)));
      const bonds = bondOnPath(model.type, variables, { time, term: row('terms'), spread: row('spreads') });
      return dot(row('amounts'), bonds);
    },
  };
}

export function rateContract(product: RateProduct, model: ShortRateModel, market: RateMarket): Contract {
  const flows = flowsOf(product, market, discountsOf(model, market));
  const settlements = settlementsOf(flows);
  const { key, values, worth } = paymentTable(settlements, flows.notional, model, market);
  const payoff: Payoff<number> = {
    start: () => 0,
    observe: (paid, { variables }, { index, time, discount }) =>
      add(paid, mul(discount, max(worth(variables, index, time), lookup('product.floors', index)))),
    pay: () => toExpr(0),
    paidEarlier: (paid) => paid,
  };
  return {
    key,
    values: { ...values, 'product.floors': settlements.map(({ floor }) => floor) },
    expiry: settlements.at(-1)!.time,
    fixings: settlements.map(({ time }) => time),
    payoff: payoff as Payoff<unknown>,
    resembles: { on: 'last', sign: 1 },
  };
}
