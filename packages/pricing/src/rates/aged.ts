// A rate product some time from today, if the curve keeps its shape until then.
import { totalOf } from '@kolmo/math';
import type { Discount, Exchange, Flows, Payment } from './flows.js';

/** What falls due on the way stays, with the curve's interest since. So a swap's floating leg accrues. */
export function agedFlows(flows: Flows, age: number, discount: Discount): Flows {
  const later = <One extends Payment>(one: One): One => ({ ...one, time: one.time - age });
  const worth = ({ time, amount }: Payment): number =>
    time > age ? amount * discount(time - age) : amount / discount(age - time);
  const gain = ({ sign, cash, bond }: Exchange): number =>
    Math.max(sign * (worth(cash) - totalOf(bond, worth)), 0);
  const due = flows.payments.filter(({ time }) => time <= age);
  const expired = flows.options.filter(({ expiry }) => expiry <= age);
  const cash = { time: 0, amount: totalOf(due, worth) + totalOf(expired, gain) };
  return {
    ...flows,
    payments: [cash, ...flows.payments.filter(({ time }) => time > age).map(later)],
    options: flows.options
      .filter(({ expiry }) => expiry > age)
      .map((option) => ({
        ...option,
        expiry: option.expiry - age,
        cash: later(option.cash),
        bond: option.bond.map(later),
      })),
  };
}
