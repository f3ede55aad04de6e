// A Bermudan swaption is plain stopping, with the value of the remaining swap as its reward.
import { type MarketInput, validate } from '@kolmo/market';
import { agedFlows, bermudanSwaptionSchema, checkedMarket, coterminalsOf } from '@kolmo/pricing/engine';
import { curveNotes, discountsOf, paymentTable, rateNotes, settlementOf } from '@kolmo/pricing/engine';
import { shortRateModelSchema } from '@kolmo/sde';
import { processOf } from '@kolmo/sde/engine';
import type { Trade } from '../options/option.js';
import { stoppingProblem } from '../options/stopping-problem.js';
import type { DecisionProblem } from '../problem.js';

/**
 * The swaption `age` years from today, if the curve keeps its shape. `due` is the most that an exercise on the way
 * would have earned by then. There is no `problem` if no date is left.
 */
export function swaptionAfter(
  { scheme, ...trade }: Trade,
  age: number,
): { problem?: DecisionProblem; due: number } {
  const model = validate(shortRateModelSchema, trade.model, 'model');
  const market = checkedMarket(model, trade.market);
  const product = validate(bermudanSwaptionSchema, trade.product, 'product');
  const [discount, notional] = [discountsOf(model, market), product.notional ?? 1];
  const { exchanges: all, details } = coterminalsOf(product, market, discount);
  const choices = all.map((exchange) => {
    const flows = { notional, payments: [], options: [exchange], details };
    return age > 0 ? agedFlows(flows, age, discount) : flows;
  });
  const due = notional * Math.max(...choices.map(({ payments }) => payments[0]?.amount ?? 0));
  const exchanges = choices.flatMap(({ options }) => options);
  if (exchanges.length === 0) return { due };

  const { key, values, worth } = paymentTable(exchanges.map(settlementOf), notional, model, market);
  const problem = stoppingProblem({
    key: `swaption ${key}`,
    process: processOf({ model, market, scheme }),
    times: exchanges.map(({ expiry }) => expiry),
    values,
    reward: ({ variables, date, time }) => worth(variables, date, time),
    features: ({ variables, date, time }) => [
      { value: worth(variables, date, time) },
      ...(model.type === 'g2' ? [{ value: variables.r, cost: 2 }] : []),
    ],
  });
  const notes = [
    ...rateNotes({ model, market: trade.market as MarketInput }),
    ...curveNotes({ rate: market.rate }, exchanges[0].bond.at(-1)!.time),
  ];
  return { problem: { ...problem, notes, details }, due };
}

export const bermudanSwaptionProblem = (trade: Trade): DecisionProblem => swaptionAfter(trade, 0).problem!;
