// A note on the worst of several assets that its issuer may call. The issuer decides, so rewards are its costs.
import { add, and, constant, div, gt, lookup, mul, neg, parameter, type Expr } from '@kolmo/kernel';
import { dividendMarketSchema, type MarketInput, resolveTimes, validate } from '@kolmo/market';
import {
  type Autocallable,
  autocallableContract,
  autocallableSchema,
  checkNote,
} from '@kolmo/pricing/engine';
import { perAsset, type PerObservation, perObservation, timesOf } from '@kolmo/pricing/engine';
import { modelSchema } from '@kolmo/sde';
import { marketUntil, processOf } from '@kolmo/sde/engine';
import * as z from 'zod';
import type { Trade } from '../options/option.js';
import { traitsOf } from '../options/stopping-problem.js';
import { type DecisionProblem, ENDED, type Memory, type Named, type Scene } from '../problem.js';
import { noteFeatures } from './features.js';

/** By default it has no `autocallBarrier`, and its coupons are unconditional. */
export interface CallableNote extends Omit<Autocallable, 'type' | 'paymentTimes'> {
  readonly type: 'callable-note';
  /**
   * The share of the notional for which the issuer may end the note on an observation before the last, after that
   * date's coupon. `null` means that it may not. By default 1.
   */
  readonly callPrice?: PerObservation | undefined;
}

const { paymentTimes: _, ...noteFields } = autocallableSchema.shape;

export const callableNoteSchema = z
  .strictObject({
    ...noteFields,
    type: z.literal('callable-note'),
    notional: z.number().positive().optional(),
    callPrice: perObservation(
      z.number().positive().max(10, 'must be a share of the notional, such as 1 for par'),
    ).optional(),
  })
  .superRefine((note, context) => {
    checkNote(note, context);
    if (context.issues.length > 0 || typeof note.callPrice !== 'object') return;
    const count = timesOf(note.observations, note.expiry).length;
    if (note.callPrice.length === count) return;
    const message = `must have one entry for each of the ${count} observations, got ${note.callPrice.length}`;
    context.addIssue({ code: 'custom', path: ['callPrice'], message });
  });

export function callableNoteProblem({ steps, scheme, ...trade }: Trade): DecisionProblem {
  const model = validate(modelSchema, trade.model, 'model');
  const market = validate(dividendMarketSchema, trade.market, 'market');
  const { callPrice = 1, ...note } = validate(
    callableNoteSchema,
    resolveTimes<object>(trade.product as object, trade.market as MarketInput),
    'product',
  );
  const observations = timesOf(note.observations, note.expiry);
  const { key, values, payoff, fixings } = autocallableContract({
    ...note,
    type: 'autocallable',
    autocallBarrier: note.autocallBarrier ?? observations.map(() => null),
    couponBarrier: note.couponBarrier ?? 0,
  });
  const times = observations.at(-1) === note.expiry ? observations : [...observations, note.expiry];
  const callPrices = times.map((_, k) =>
    k < observations.length - 1 ? ((typeof callPrice === 'number' ? callPrice : callPrice[k]) ?? 0) : 0,
  );

  // The autocallable's own bookkeeping, with `paid` as what is paid on the latest date alone.
  const snapshotOf = (variables: Named): { variables: Named; price: Expr } => ({
    variables,
    price: variables.S,
  });
  const memory: Memory = {
    times: fixings as readonly number[],
    start: (variables) => payoff.start(snapshotOf(variables)) as Named,
    update: (before, variables, date) =>
      payoff.observe({ ...before, paid: constant(0) }, snapshotOf(variables), {
        ...date,
        discount: constant(1),
      }) as Named,
  };
  const cost = (share: Expr): Expr => neg(mul(parameter('product.notional'), share));
  const price = ({ date }: Scene): Expr => lookup('product.callPrices', date);
  const performances = ({ variables }: Scene): Expr =>
    div(variables.S, perAsset('product.initial', note.initial).on(snapshotOf(variables)));

  const process = processOf({
    model,
    market: marketUntil(market, note.expiry),
    scheme,
    dates: fixings.length,
  });
  const traits = traitsOf(process);

  return {
    key: `callable ${key} ${traits.map(({ name }) => name).join()}`,
    sense: 'min',
    process,
    times,
    steps,
    values: { ...values, 'product.callPrices': callPrices },
    regimes: 1,
    startRegime: 0,
    memory,
    actions(scene) {
      const { paid, alive } = scene.variables;
      return [
        { name: 'hold', reward: cost(paid), next: 0 },
        {
          name: 'call',
          reward: cost(add(paid, price(scene))),
          next: ENDED,
          allowed: and(gt(alive, 0), gt(price(scene), 0)),
        },
      ];
    },
    features: (scene) => noteFeatures(performances(scene), scene.variables, traits),
    hasChoice: ({ variables }) => gt(variables.alive, 0),
    names: (scene) => ({ performance: performances(scene) }),
  };
}
