// What switching, storage and impulse problems share: a model, dates, and named numbers for their formulas.
import { type Expr, InputError, lookup, toInt } from '@kolmo/kernel';
import { dividendMarketSchema, type MarketInput, resolveTimes, timeSchema, validate } from '@kolmo/market';
import type { Time, TimeSchedule } from '@kolmo/market';
import { checkSchedule, oneAmount, type Parameters, scheduleSchema, timesOf } from '@kolmo/pricing/engine';
import { type Formula, LIMITS, type Model, modelSchema, type SchemeName } from '@kolmo/sde';
import { declareParameters, marketUntil, named, parametersSchema, parseFormula } from '@kolmo/sde/engine';
import { processOf, settingFields as simulationFields, toFormulas } from '@kolmo/sde/engine';
import * as z from 'zod';
import { sceneOn } from '../paths/chain.js';
import type { DecisionProblem, Named, Scene } from '../problem.js';

/** A step function of time, such as a forward curve: each value holds up to and including its entry of `until`. */
export interface Curve {
  readonly until: readonly Time[];
  readonly values: readonly number[];
}

export interface Setting {
  readonly model: Model;
  /** `spot` may be left out if the model does not start from it. */
  readonly market: Omit<MarketInput, 'spot'> & Partial<Pick<MarketInput, 'spot'>>;
  readonly horizon: Time;
  /** A number of equal periods, a list of times, or a period such as `1W`. The horizon is always the last. */
  readonly times: number | readonly Time[] | TimeSchedule | string;
  readonly parameters?: Parameters | undefined;
  readonly curves?: Readonly<Record<string, Curve>> | undefined;
  /** Simulation steps in all, for a scheme that is not exact. */
  readonly steps?: number | undefined;
  readonly scheme?: SchemeName | undefined;
}

const curveSchema = z
  .strictObject({ until: z.array(timeSchema).min(1).max(LIMITS.steps), values: z.array(z.number()) })
  .refine(({ until, values }) => until.length === values.length, {
    path: ['values'],
    message: 'must have one entry for each of until',
  });

export const settingFields = {
  model: modelSchema,
  market: z.custom<Setting['market']>(
    (given) => typeof given === 'object' && given !== null,
    'must be an object with a rate',
  ),
  horizon: timeSchema,
  times: z.custom<Setting['times']>(
    (given) => given !== undefined,
    'must be a number of periods, a list of times or a period such as "1W"',
  ),
  parameters: parametersSchema.optional(),
  curves: named(curveSchema).optional(),
  steps: simulationFields.steps,
  scheme: simulationFields.scheme,
};

const datesSchema = z
  .object({ maturity: z.number().positive().max(LIMITS.horizon), times: scheduleSchema })
  .superRefine(({ maturity, times }, context) => checkSchedule('times', times, maturity, context));

/** As `yearsTo`, with errors that name `field`. */
function inYears(time: Time, market: Setting['market'], field: string): number {
  try {
    return resolveTimes<{ time: number }>({ time }, market, '').time;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(error.message.replace(/^time/, field), { field });
  }
}

function datesOf({ horizon, times, market }: Setting): number[] {
  const end = validate(datesSchema.shape.maturity, inYears(horizon, market, 'horizon'), 'horizon');
  const given = validate(datesSchema, resolveTimes({ maturity: horizon, times }, market, ''));
  const dates = timesOf(given.times, end);
  return dates.at(-1) === end ? [...dates] : [...dates, end];
}

function onDates(
  { until, values }: Curve,
  times: readonly number[],
  market: Setting['market'],
  field: string,
): number[] {
  const ends = until.map((time, k) => inYears(time, market, `${field}[${k}]`));
  const isRising = ends.every((end, k) => k === 0 || end > ends[k - 1]);
  const covers = (end: number, time: number): boolean => time <= end * (1 + 1e-12);
  if (!isRising || !covers(ends.at(-1)!, times.at(-1)!)) {
    throw new InputError(`${field} must rise, and reach the horizon (${times.at(-1)} years).`, { field });
  }
  let k = 0;
  return times.map((time) => {
    while (!covers(ends[k], time)) k++;
    return values[k];
  });
}

function startsFromSpot(model: Model): boolean {
  if (model.type !== 'custom') return !('start' in model) || model.start === undefined;
  return /\bspot\b/.test(JSON.stringify(model));
}

export interface Stage {
  /** The parts of a problem that the setting fixes. `names` are the parameters and curves. */
  readonly shared: Pick<DecisionProblem, 'key' | 'process' | 'times' | 'steps' | 'values'> & {
    names(scene: Scene): Named;
  };
  /** For looking at a formula's shape. */
  readonly today: Scene;
  /** Years from this date to the next. */
  period(scene: Scene): Expr;
  /** A user's formula in the states, `names`, the time `t` and `more`. It may be a vector. */
  formula(text: Formula, field: string, scene: Scene, more?: Named): Expr;
  amount(text: Formula, field: string, scene: Scene, more?: Named): Expr;
}

/** `setting` must have passed `settingFields`. `reserved` are the names that the problem gives its formulas. */
export function stageOf(
  setting: Setting,
  { fromToday, reserved = [] }: { fromToday: boolean; reserved?: readonly string[] },
): Stage {
  const { model, steps, scheme, curves = {}, parameters = {} } = setting;
  const spot = setting.market.spot ?? (startsFromSpot(model) ? undefined : 1);
  const market = validate(dividendMarketSchema, { ...setting.market, spot }, 'market');
  const dates = datesOf(setting);
  const times = fromToday && dates[0] > 0 ? [0, ...dates] : dates;
  const process = processOf({
    model,
    market: marketUntil(market, times.at(-1)!),
    scheme,
    dates: times.length,
  });

  const taken = new Set(['t', 'S', ...Object.keys(process.equations.state)]);
  for (const [field, names] of Object.entries({
    model: reserved,
    parameters: Object.keys(parameters),
    curves: Object.keys(curves),
  })) {
    for (const name of names) {
      if (taken.has(name))
        throw new InputError(`${field} must not use the name ${name}, which is taken.`, { field });
      taken.add(name);
    }
  }

  const declared = declareParameters('control.parameters', parameters);
  const tables = Object.entries(curves).map(([name, curve]) => [
    `control.curves.${name}`,
    onDates(curve, times, setting.market, `curves.${name}.until`),
  ]);
  const names = ({ date }: Scene): Named => ({
    ...declared.scope,
    ...Object.fromEntries(Object.keys(curves).map((name) => [name, lookup(`control.curves.${name}`, date)])),
  });
  const formula: Stage['formula'] = (text, field, scene, more) =>
    parseFormula(text, { ...scene.variables, ...names(scene), t: scene.time, ...more }, field);
  const { variables, price } = process.dynamics.observe(toFormulas(process.dynamics.initial));
  const values = {
    ...declared.values,
    ...Object.fromEntries(tables),
    'control.periods': times.map((time, k) => (times[k + 1] ?? time) - time),
  };
  return {
    shared: { key: `${declared.key} ${Object.keys(curves).join()}`, process, times, steps, values, names },
    today: sceneOn(toInt(0), { ...variables, S: price }),
    period: ({ date }) => lookup('control.periods', date),
    formula,
    amount: (text, field, ...rest) => oneAmount(formula(text, field, ...rest), field),
  };
}
