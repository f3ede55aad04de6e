import { add, broadcast, constant, div, eq, formula, gt, mul, parameter } from '@kolmo/kernel';
import { select, sub, toInt, toReal, type Expr, type FormulaArgument } from '@kolmo/kernel';
import { declareParameters, parametersSchema, mapValues } from '@kolmo/sde/engine';
import { timeSchema, type ObservationDate, type Snapshot } from '@kolmo/sde/engine';
import * as z from 'zod';
import { DEFAULT_FIXINGS } from './asian.js';
import { type Contract, NUMBER_OF_FIXINGS, type Payoff } from './contract.js';
import { checkRemembered, type Remembered, rememberedFields } from './remembered.js';
import { startingState, updatedState } from './remembered.js';
import { type Call, callOf, SUMMARIES } from './summaries.js';
import { checkSchedule, oneAmount, scheduleSchema, scopeOf, timesOf } from './terms.js';
import type { Parameters, Schedule } from './terms.js';

/** Cash flows that depend on the path, as formulas. */
export interface PathProduct extends Remembered {
  readonly type: 'path';
  readonly expiry: number;
  /** By default 12. */
  readonly fixings?: Schedule | undefined;
  /** Paid at expiry. `average(x)`, `total(x)`, `highest(x)`, `lowest(x)` and `at(x, k)` range over the fixings. */
  readonly payoff?: string | undefined;
  /** Paid on each fixing. Here and in `stop`, summaries range over the fixings so far. */
  readonly cashFlow?: string | undefined;
  /** A condition that ends the product on a fixing, after that fixing's cash flow. */
  readonly stop?: string | undefined;
  readonly parameters?: Parameters | undefined;
}

export const pathSchema = z
  .strictObject({
    type: z.literal('path'),
    expiry: timeSchema,
    fixings: scheduleSchema.optional(),
    payoff: z.string().optional(),
    cashFlow: z.string().optional(),
    stop: z.string().optional(),
    parameters: parametersSchema.optional(),
    ...rememberedFields,
  })
  .superRefine((product, context) => {
    const { expiry, fixings, payoff, cashFlow } = product;
    if (payoff === undefined && cashFlow === undefined) {
      context.addIssue({
        code: 'custom',
        path: ['payoff'],
        message: 'must be a formula, unless there is a cashFlow',
      });
    }
    checkSchedule('fixings', fixings, expiry, context);
    checkRemembered(product, context);
  });

type Named = Readonly<Record<string, Expr>>;

export function pathContract(product: PathProduct): Contract {
  const { expiry, state = {}, update = {} } = product;
  const texts = {
    payoff: product.payoff ?? '0',
    cashFlow: product.cashFlow ?? '0',
    stop: product.stop ?? '0',
  };
  const fixings = timesOf(product.fixings ?? DEFAULT_FIXINGS, expiry);
  const declared = declareParameters('product.parameters', product.parameters);
  const scope = (snapshot: Snapshot, { time, index }: ObservationDate, own: Named): Named =>
    scopeOf(snapshot, { fixing: toReal(index), ...declared.scope, ...own, t: time });

  const calls: Record<string, Call> = {};
  /** Notes a formula's calls of summaries, and gives each the value that `valueOf` has for it. */
  const evaluate = (
    which: keyof typeof texts,
    names: Named,
    index: Expr,
    valueOf: (id: string) => Expr,
  ): Expr => {
    const functions = Object.keys(SUMMARIES).map((name) => [
      name,
      (...args: FormulaArgument[]): Expr => {
        const id = `${name}(${args.map(({ text }) => text).join()})`;
        calls[id] = callOf(name, args, fixings.length);
        return name === 'average' ? div(valueOf(id), add(index, 1)) : valueOf(id);
      },
    ]);
    const options = { field: `product.${which}`, functions: Object.fromEntries(functions) };
    return oneAmount(toReal(formula(texts[which], names, options)), options.field);
  };

  const payoff: Payoff<{ own: Named; summaries: Named; alive: number; paid: number }> = {
    start(today) {
      const date = { time: constant(0), index: constant(0) };
      const own = startingState(product, scope(today, date, {}));
      const summaries: Record<string, Expr> = {};
      for (const which of ['payoff', 'cashFlow', 'stop'] as const) {
        evaluate(which, scope(today, date, own), date.index, (id) => {
          const { name, argument } = calls[id];
          const value = toReal(argument.evaluate());
          summaries[id] = broadcast(SUMMARIES[name].start, value.length);
          return value;
        });
      }
      return { own, summaries, alive: 1, paid: 0 };
    },
    observe(before, snapshot, date) {
      const own = updatedState(product, before.own, scope(snapshot, date, before.own));
      const names = scope(snapshot, date, own);
      const summaries = mapValues(before.summaries, (kept, id) => {
        const { name, argument, fixing } = calls[id];
        const next = SUMMARIES[name].combine(kept, toReal(argument.evaluate(names)));
        return fixing === undefined ? next : select(eq(date.index, toInt(fixing)), next, kept);
      });
      const [flow, stop] = (['cashFlow', 'stop'] as const).map((which) =>
        evaluate(which, names, date.index, (id) => summaries[id]),
      );
      const paid = add(before.paid, whileAlive(before.alive, mul(date.discount, flow)));
      return { own, summaries, paid, alive: select(eq(stop, 0), before.alive, 0) };
    },
    pay({ own, summaries, alive }, last) {
      const date = { time: parameter('horizon'), index: sub(parameter(NUMBER_OF_FIXINGS), 1) };
      return whileAlive(
        alive,
        evaluate('payoff', scope(last, date, own), date.index, (id) => summaries[id]),
      );
    },
    ...(product.cashFlow !== undefined && { paidEarlier: ({ paid }) => paid }),
  };
  // A choice, unlike a multiplication, ignores a formula that has no value once the product has ended.
  const whileAlive = (alive: Expr, amount: Expr): Expr =>
    product.stop === undefined ? amount : select(gt(alive, 0), amount, 0);
  // Whether `at` names a real fixing depends on their number, so that check must not be cached away.
  const counted = /\bat\b/.test(Object.values(texts).join()) && fixings.length;
  return {
    key: JSON.stringify([
      'path',
      product.payoff,
      product.cashFlow,
      product.stop,
      state,
      update,
      declared.key,
      counted,
    ]),
    values: declared.values,
    expiry,
    fixings,
    payoff,
    resembles: {
      on: product.cashFlow !== undefined || /\baverage\b/.test(texts.payoff) ? 'average' : 'last',
      sign: 1,
    },
  };
}
