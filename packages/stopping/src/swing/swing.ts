// Swing options: several rights to exercise, with a wait after each (Carmona and Touzi, 2008).
import { add, and, div, eq, floor, ge, gt, InputError, le, lookup, mean, min, mul } from '@kolmo/kernel';
import { max, toInt, not, or, parameter, select, sub, type Expr } from '@kolmo/kernel';
import { type Market, resolveTimes, type Time, timeSchema, validate, yearsTo } from '@kolmo/market';
import { dividendMarketSchema, type MarketInput } from '@kolmo/market';
import { checkSchedule, checkTerms, exerciseOf, moneyness } from '@kolmo/pricing/engine';
import { type OptionTerms, type Schedule, scheduleSchema, termFields, timesOf } from '@kolmo/pricing/engine';
import { modelSchema } from '@kolmo/sde';
import { marketUntil, processOf } from '@kolmo/sde/engine';
import * as z from 'zod';
import type { Trade } from '../options/option.js';
import { payoffFeatures } from '../options/payoff-features.js';
import { type Action, type DecisionProblem, ENDED, type Scene } from '../problem.js';
import { checkRegimes, MOST_COUNT } from '../regimes.js';

/** At most one right is used on a date. */
export interface Swing extends OptionTerms {
  readonly type: 'swing';
  /** The expiry is always one of them. */
  readonly exerciseTimes: Schedule;
  readonly rights: number;
  /** So many must be used, at a loss if need be. The others may lapse. By default 0. */
  readonly minimumRights?: number | undefined;
  /** The least time from one exercise to the next, in years or as a tenor. By default 0. */
  readonly refraction?: Time | undefined;
  /** Multiplies each payoff. By default 1. */
  readonly volume?: number | undefined;
}

export const swingSchema = z
  .strictObject({
    type: z.literal('swing'),
    ...termFields,
    exerciseTimes: scheduleSchema,
    rights: z.int().min(1).max(MOST_COUNT),
    minimumRights: z.int().min(0).max(MOST_COUNT).optional(),
    refraction: timeSchema
      .refine((length) => !/^\d{4}-/.test(`${length}`), 'must be years or a tenor such as "1W"')
      .optional(),
    volume: z.number().positive().optional(),
  })
  .superRefine((terms, context) => {
    checkTerms(terms, context);
    checkSchedule('exerciseTimes', terms.exerciseTimes, terms.expiry, context);
    if ((terms.minimumRights ?? 0) <= terms.rights) return;
    context.addIssue({
      code: 'custom',
      path: ['minimumRights'],
      message: `must be at most rights (${terms.rights})`,
    });
  });

/** For each date, how many of the following ones an exercise on it rules out. */
function blockedAfter(times: readonly number[], refraction: number): number[] {
  let free = 0;
  return times.map((time, k) => {
    free = Math.max(free, k + 1);
    while (times[free] - time < refraction * (1 - 1e-9)) free++;
    return free - k - 1;
  });
}

/** For each date and the one after the last, the most rights that can be used from it on. */
function usableFrom(blocked: readonly number[]): number[] {
  const usable = Array<number>(blocked.length + 1).fill(0);
  for (let k = blocked.length - 1; k >= 0; k--) usable[k] = 1 + usable[k + 1 + blocked[k]];
  return usable;
}

/** The regime is `stride` times the rights used, less the dates still to wait. */
export function swingProblem({ steps, scheme, ...trade }: Trade): DecisionProblem {
  const model = validate(modelSchema, trade.model, 'model');
  const market: Market = validate(dividendMarketSchema, trade.market, 'market');
  const { refraction = 0, ...product } = validate(
    swingSchema,
    resolveTimes<object>(trade.product as object, trade.market as MarketInput),
    'product',
  );
  const { expiry, minimumRights = 0, volume = 1 } = product;
  const listed = timesOf(product.exerciseTimes, expiry);
  const times = listed.at(-1) === expiry ? listed : [...listed, expiry];
  const blocked = blockedAfter(times, yearsTo({}, refraction));
  const usable = usableFrom(blocked);
  if (minimumRights > usable[0]) {
    const message = `product.minimumRights must be at most ${usable[0]}, which is all that the dates and the refraction allow, got ${minimumRights}.`;
    throw new InputError(message, { field: 'product.minimumRights' });
  }
  const rights = Math.min(product.rights, usable[0]);
  const stride = 1 + blocked.reduce((a, b) => Math.max(a, b));
  const regimes = (rights - 1) * stride + 1;
  checkRegimes(regimes, 'product.rights', 'product.rights times the dates in a refraction period');

  const process = processOf({ model, market: marketUntil(market, expiry), scheme, dates: times.length });
  const exercise = exerciseOf(product);
  const isObliged = minimumRights > 0;
  const payoff = ({ variables }: Scene): Expr =>
    isObliged && product.payoff === undefined
      ? moneyness(mean(variables.S))
      : exercise.amount({ variables, price: variables.S });
  // A payoff that is NaN counts as worth taking, so that it shows in the result.
  const isPositive = (scene: Scene): Expr => not(le(payoff(scene), 0));

  const step = parameter('swing.stride');
  const usedIn = (regime: Expr): Expr => floor(div(add(regime, sub(step, 0.5)), step));

  /** Where prices do not revert, the rights used at a high price are worth about that many payoffs, without bound. */
  function baseline(scene: Scene, regime: Expr): Expr {
    const used = usedIn(regime);
    const waited = toInt(min(add(scene.date, 1, sub(mul(used, step), regime)), parameter('swing.dates')));
    const left = min(sub(parameter('swing.counted'), used), lookup('swing.usable', waited));
    return mul(
      max(left, 0),
      mul(parameter('swing.volume'), isObliged ? payoff(scene) : max(payoff(scene), 0)),
    );
  }

  function actions(scene: Scene, regime: Expr): Action[] {
    const used = usedIn(regime);
    const isFree = eq(regime, mul(used, step));
    const owed = sub(parameter('swing.minimum'), used);
    const mayWait = or(not(isFree), ge(lookup('swing.usable', add(scene.date, 1)), owed));
    const after = sub(mul(add(used, 1), step), lookup('swing.blocked', scene.date));
    return [
      {
        name: 'hold',
        reward: 0,
        next: min(add(regime, 1), mul(used, step)),
        allowed: isObliged ? mayWait : undefined,
      },
      {
        name: 'exercise',
        reward: mul(parameter('swing.volume'), payoff(scene)),
        next: select(gt(after, regimes - 1), ENDED, after),
        allowed: and(isFree, isObliged ? or(isPositive(scene), gt(owed, 0)) : isPositive(scene)),
      },
    ];
  }

  return {
    key: `swing ${isObliged} ${exercise.key}`,
    process,
    times,
    steps,
    values: {
      ...exercise.values,
      'swing.stride': stride,
      'swing.blocked': blocked,
      'swing.usable': usable,
      'swing.minimum': minimumRights,
      'swing.volume': volume,
      'swing.dates': times.length,
      'swing.counted': isObliged && product.right === 'put' ? minimumRights : rights,
    },
    regimes,
    startRegime: 0,
    positions: Array.from({ length: regimes }, (_, regime) => {
      const used = Math.ceil(regime / stride);
      return { used, wait: used * stride - regime };
    }),
    actions,
    features: (scene) => payoffFeatures(payoff(scene), scene.variables),
    ...(!isObliged && { hasChoice: isPositive }),
    ...(process.dynamics.scalesWithSpot && { baseline }),
    names: (scene) => ({ payoff: payoff(scene) }),
  };
}
