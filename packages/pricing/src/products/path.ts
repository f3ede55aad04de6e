import { add, broadcast, constant, div, eq, formula, InputError, max, min, parameter } from '@kolmo/kernel';
import { SCALAR, select, toInt, toReal, type Expr, type FormulaArgument } from '@kolmo/kernel';
import type { Formula } from '@kolmo/sde';
import { declareParameters, formulaSchema, named, parametersSchema, parseFormula } from '@kolmo/sde/engine';
import { timeSchema, type Snapshot } from '@kolmo/sde/engine';
import * as z from 'zod';
import { DEFAULT_FIXINGS } from './asian.js';
import { type Contract, NUMBER_OF_FIXINGS, type Payoff } from './contract.js';
import { checkSchedule, oneAmount, scheduleSchema, scopeOf, timesOf } from './terms.js';
import type { Parameters, Schedule } from './terms.js';

/** A payoff on the path, as formulas. */
export interface PathProduct {
  readonly type: 'path';
  readonly expiry: number;
  /** By default 12. */
  readonly fixings?: Schedule | undefined;
  /** Paid at expiry. `average(x)`, `total(x)`, `highest(x)`, `lowest(x)` and `at(x, k)` range over the fixings. */
  readonly payoff: string;
  readonly parameters?: Parameters | undefined;
  /** Today's values of whatever else the product has to remember. */
  readonly state?: Readonly<Record<string, Formula>> | undefined;
  /** Their new values on each fixing, all computed from the old ones. */
  readonly update?: Readonly<Record<string, Formula>> | undefined;
}

export const pathSchema = z
  .strictObject({
    type: z.literal('path'),
    expiry: timeSchema,
    fixings: scheduleSchema.optional(),
    payoff: z.string(),
    parameters: parametersSchema.optional(),
    state: named(formulaSchema).optional(),
    update: named(formulaSchema).optional(),
  })
  .superRefine(({ expiry, fixings, parameters = {}, state = {}, update = {} }, context) => {
    checkSchedule('fixings', fixings, expiry, context);
    for (const name of Object.keys(update).filter((key) => !Object.hasOwn(state, key))) {
      const message = `must name only entries of state, got "${name}". Give its starting value there`;
      context.addIssue({ code: 'custom', path: ['update'], message });
    }
    for (const name of Object.keys(state).filter((key) => key === 't' || Object.hasOwn(parameters, key))) {
      const message = `must not reuse the name of the time or a parameter, got "${name}"`;
      context.addIssue({ code: 'custom', path: ['state'], message });
    }
  });

interface Summary {
  readonly start: number;
  readonly combine: (kept: Expr, value: Expr) => Expr;
}

const SUMMARIES: Record<string, Summary> = {
  average: { start: 0, combine: (kept, value) => add(kept, value) },
  total: { start: 0, combine: (kept, value) => add(kept, value) },
  highest: { start: -Infinity, combine: (kept, value) => max(kept, value) },
  lowest: { start: Infinity, combine: (kept, value) => min(kept, value) },
  at: { start: 0, combine: (_, value) => value },
};

/** One use of a summary in the payoff. `fixing` is the only date that `at` looks at. */
interface Call {
  readonly name: string;
  readonly argument: FormulaArgument;
  readonly fixing: number | undefined;
}

function callOf(name: string, args: readonly FormulaArgument[], fixingCount: number): Call {
  const [argument, position] = args;
  if (args.length !== (name === 'at' ? 2 : 1)) {
    const example = name === 'at' ? 'at(S, 0)' : `${name}(S)`;
    throw new InputError(`${name} is written like ${example}, got ${args.length} arguments.`);
  }
  const nested = argument.functions.find((inner) => Object.hasOwn(SUMMARIES, inner));
  if (nested) throw new InputError(`${nested} cannot stand inside ${name}. Use state and update for that.`);
  const fixing = position && Number(position.text);
  if (fixing !== undefined && !(Number.isInteger(fixing) && fixing >= 0 && fixing < fixingCount)) {
    throw new InputError(
      `at needs the number of a fixing, from 0 to ${fixingCount - 1}, got ${position.text}.`,
    );
  }
  return { name, argument, fixing };
}

type Named = Readonly<Record<string, Expr>>;

const mapValues = <T>(record: Readonly<Record<string, T>>, map: (value: T, key: string) => Expr): Named =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key, map(value, key)]));

export function pathContract(product: PathProduct): Contract {
  const { expiry, state = {}, update = {} } = product;
  const fixings = timesOf(product.fixings ?? DEFAULT_FIXINGS, expiry);
  const declared = declareParameters('product.parameters', product.parameters);
  const scope = (snapshot: Snapshot, t: Expr, own: Named): Named =>
    scopeOf(snapshot, { ...declared.scope, ...own, t });

  const calls: Record<string, Call> = {};
  /** Notes the payoff's calls of summaries, and gives each the value that `valueOf` has for it. */
  const evaluate = (names: Named, valueOf: (id: string) => Expr): Expr => {
    const functions = Object.keys(SUMMARIES).map((name) => [
      name,
      (...args: FormulaArgument[]): Expr => {
        const id = `${name}(${args.map(({ text }) => text).join()})`;
        calls[id] = callOf(name, args, fixings.length);
        return name === 'average' ? div(valueOf(id), parameter(NUMBER_OF_FIXINGS)) : valueOf(id);
      },
    ]);
    const options = { field: 'product.payoff', functions: Object.fromEntries(functions) };
    return oneAmount(toReal(formula(product.payoff, names, options)));
  };

  const payoff: Payoff<{ own: Named; summaries: Named }> = {
    start(today) {
      const own = mapValues(state, (text, name) =>
        parseFormula(text, scope(today, constant(0), {}), `product.state.${name}`),
      );
      const summaries: Record<string, Expr> = {};
      evaluate(scope(today, constant(0), own), (id) => {
        const { name, argument } = calls[id];
        const value = toReal(argument.evaluate());
        summaries[id] = broadcast(SUMMARIES[name].start, value.length);
        return value;
      });
      return { own, summaries };
    },
    observe(before, snapshot, { index, time }) {
      const own = mapValues(before.own, (kept, name) => {
        if (!Object.hasOwn(update, name)) return kept;
        const field = `product.update.${name}`;
        const value = parseFormula(update[name], scope(snapshot, time, before.own), field);
        if (value.length === SCALAR || value.length === kept.length) return broadcast(value, kept.length);
        const message = `${field} gives ${value.length} values, but its state starts with ${kept.length || 1}. For one per asset, start it at 0 * S.`;
        throw new InputError(message, { field });
      });
      const summaries = mapValues(before.summaries, (kept, id) => {
        const { name, argument, fixing } = calls[id];
        const next = SUMMARIES[name].combine(kept, toReal(argument.evaluate(scope(snapshot, time, own))));
        return fixing === undefined ? next : select(eq(index, toInt(fixing)), next, kept);
      });
      return { own, summaries };
    },
    pay: ({ own, summaries }, last) =>
      evaluate(scope(last, parameter('horizon'), own), (id) => summaries[id]),
  };
  // Whether `at` names a real fixing depends on their number, so that check must not be cached away.
  const counted = /\bat\b/.test(product.payoff) && fixings.length;
  return {
    key: JSON.stringify(['path', product.payoff, state, update, declared.key, counted]),
    values: declared.values,
    expiry,
    fixings,
    payoff,
    resembles: { on: /\baverage\b/.test(product.payoff) ? 'average' : 'last', sign: 1 },
  };
}
