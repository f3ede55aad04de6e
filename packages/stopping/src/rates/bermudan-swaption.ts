// A Bermudan swaption is plain stopping, with the value of the remaining swap as its reward.
import { type MarketInput, validate } from '@kolmo/market';
import { bermudanSwaptionSchema, checkedMarket, coterminalsOf } from '@kolmo/pricing/engine';
import { curveNotes, discountsOf, paymentTable, rateNotes, settlementOf } from '@kolmo/pricing/engine';
import { shortRateModelSchema } from '@kolmo/sde';
import { processOf } from '@kolmo/sde/engine';
import type { Trade } from '../options/option.js';
import { stoppingProblem } from '../options/stopping-problem.js';
import type { DecisionProblem } from '../problem.js';

export function bermudanSwaptionProblem({ scheme, ...trade }: Trade): DecisionProblem {
  const model = validate(shortRateModelSchema, trade.model, 'model');
  const market = checkedMarket(model, trade.market);
  const product = validate(bermudanSwaptionSchema, trade.product, 'product');
  const { exchanges, details } = coterminalsOf(product, market, discountsOf(model, market));
  const { key, values, worth } = paymentTable(
    exchanges.map(settlementOf),
    product.notional ?? 1,
    model,
    market,
  );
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
  return { ...problem, notes, details };
}
