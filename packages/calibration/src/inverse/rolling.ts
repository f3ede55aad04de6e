// An inverse through time: each day is answered by a network that was trained on earlier days alone.
import { InputError, refuse } from '@kolmo/kernel/errors';
import { pauser } from '@kolmo/kernel/pause';
import { addTenor, validate } from '@kolmo/market';
import * as z from 'zod';
import { isAboutOneDay } from '../history.js';
import { between } from '../progress.js';
import { calibrationModel, checkFixedShape, type ModelChoice } from '../request.js';
import type { InverseCalibration, InverseDay, InverseOptions, LearnedInverse } from './inverse.js';
import { checkDates, dateSchema, inverseSchema, lengthSchema, type InverseRequest } from './request.js';
import { trainingDays, trainInverse, withFits } from './train.js';

/** Has a `fit`, or else the `reason` why the day's quotes could not be fitted. */
export interface InverseEntry<Given = ModelChoice> {
  readonly date: string | undefined;
  readonly fit?: InverseCalibration<Given>;
  readonly reason?: string;
}

export type RollingRequest<Given = ModelChoice> = InverseRequest<Given> &
  InverseOptions & {
    /** The last day of the first training. Only later days are calibrated. */
    readonly until: string;
    /** The time between trainings, such as `2M`. By default there is only the first. */
    readonly retrain?: string | undefined;
  };

export interface Rolling<Given = ModelChoice> {
  readonly days: InverseEntry<Given>[];
  /** Oldest first. */
  readonly inverses: LearnedInverse<Given>[];
}

const rollingSchema = inverseSchema.extend({
  until: dateSchema,
  retrain: lengthSchema.optional(),
  polish: z.boolean().optional(),
  sensitivities: z.boolean().optional(),
});

/** As `calibrateHistory`, with one inverse for all the days. */
export async function calibrateWithInverse<Given>(
  inverse: LearnedInverse<Given>,
  days: readonly InverseDay<Given>[],
  {
    onProgress,
    ...options
  }: InverseOptions & Partial<InverseDay<Given>> & Pick<InverseRequest, 'onProgress'> = {},
): Promise<InverseEntry<Given>[]> {
  const entries: InverseEntry<Given>[] = [];
  const pause = pauser(options.signal);
  for (const day of days) {
    const { date } = day;
    try {
      entries.push({ date, fit: await inverse.calibrate({ ...options, ...day }) });
    } catch (error) {
      if (!(error instanceof InputError && isAboutOneDay(error))) throw error;
      entries.push({ date, reason: error.message });
    }
    onProgress?.(entries.length / days.length);
    await pause();
  }
  return entries;
}

function cutsOf({ days, until, retrain }: RollingRequest): string[] {
  const last = days.at(-1)!.date!;
  if (until >= last) refuse('until', `must be before the last day, ${last}, to leave some to calibrate`);
  if (retrain === undefined) return [until];
  const [count, unit] = [Number.parseInt(retrain, 10), retrain.at(-1)!];
  const cuts: string[] = [];
  for (
    let cut = until;
    cut < last;
    cut = addTenor(until, `${cuts.length * count}${unit}`, { endOfMonth: true })
  )
    cuts.push(cut);
  return cuts;
}

/** Trains up to `until`, calibrates the days that follow, and trains again after every `retrain`. */
export async function rollInverse<const Given extends ModelChoice>(
  given: RollingRequest<Given>,
): Promise<Rolling<Given>> {
  validate(rollingSchema, given);
  const { retrain: _, polish, sensitivities, onProgress, ...request } = given as RollingRequest;
  checkDates(request.days);
  checkFixedShape(calibrationModel(request.model));
  const { device, threads, executor, signal, seed, weights } = request;
  const cuts = cutsOf(given as RollingRequest);
  const known = new Map(request.days.map((day) => [day.date, day]));
  const result: Rolling = { days: [], inverses: [] };
  for (const [k, until] of cuts.entries()) {
    const ahead = request.days.filter(({ date }) => date! > until && !(date! > cuts[k + 1]));
    if (ahead.length === 0) continue;
    // The history's fits come from the optimiser, so that one network's errors do not teach the next.
    const days = await withFits(request, trainingDays({ ...request, days: [...known.values()], until }));
    for (const day of days) known.set(day.date, day);
    const stage = between(onProgress, k / cuts.length, (k + 1) / cuts.length);
    const inverse = await trainInverse({ ...request, days, until, onProgress: stage });
    const plain = ahead.map(({ parameters: __, ...day }) => day);
    const options = {
      polish,
      sensitivities,
      device,
      threads,
      executor,
      signal,
      seed,
      weights,
    } as InverseOptions;
    result.inverses.push(inverse);
    result.days.push(...(await calibrateWithInverse(inverse, plain, options)));
  }
  return result as unknown as Rolling<Given>;
}
