// One model, fitted day after day.
import { isCluster, refuseFunctionOn, spread, type Routine } from '@kolmo/kernel';
import { InputError, refuse } from '@kolmo/kernel/errors';
import { quote } from '@kolmo/kernel/messages';
import { pauser } from '@kolmo/kernel/pause';
import { validate } from '@kolmo/market';
import * as z from 'zod';
import { calibrate, shapedModel } from './problem.js';
import { calibrationModel } from './request.js';
import type { CalibrationOf, CalibrationRequest, ModelChoice, QuotesFor } from './request.js';

type OfOneDay = 'quotes' | 'market' | 'weights';
export type Without<Each, Key extends string> = Each extends unknown ? Omit<Each, Key> : never;

export type HistoryDay<Given = ModelChoice> = QuotesFor<Given> & { readonly date?: string | undefined };

export type HistoryRequest<Given = ModelChoice> = { readonly model: Given } & Without<
  CalibrationRequest<Given>,
  OfOneDay | 'prior'
> & {
    /** Oldest first. */
    readonly days: readonly HistoryDay<Given>[];
    /** The strength of a prior at the last fit before each day. By default there is none. */
    readonly pull?: number | undefined;
  };

/** Has a `fit`, or else the `reason` why the day's quotes could not be fitted. */
export interface HistoryEntry<Given = ModelChoice> {
  readonly date: string | undefined;
  readonly fit?: CalibrationOf<Given>;
  readonly reason?: string;
}

/** A refusal of one of these fields is about one day. Any other would be repeated on all. */
export const isAboutOneDay = ({ place }: InputError): boolean =>
  /^(?:quotes|market|weights)\b/.test(place.field ?? '');

/** Otherwise a day's fit could carry a later market, through its start or its prior. */
export function checkOrder(days: readonly { readonly date?: string | undefined }[]): void {
  const dates = days.flatMap(({ date }) => date ?? []);
  const at = dates.findIndex((date, k) => k > 0 && date <= dates[k - 1]);
  if (at > 0) refuse('days', `must be oldest first, but ${quote(dates[at])} follows ${quote(dates[at - 1])}`);
}

/** Stretches of this many days do not depend on each other, so a cluster fits them side by side to the same bits. */
const STRETCH_DAYS = 16;

type Settings = Without<HistoryRequest, 'days' | 'pull' | 'onProgress'>;

/** A model that is shaped to its quotes keeps the shape of the first usable day, so that every day has the same parameters. */
async function shaped(
  settings: Settings,
  days: readonly HistoryDay[],
): Promise<{ settings: Settings; first?: HistoryDay }> {
  if (!('forQuotes' in calibrationModel(settings.model))) return { settings };
  for (const first of days) {
    const { date: _, ...day } = first;
    try {
      const model = await shapedModel({ ...settings, ...day } as CalibrationRequest);
      return { settings: { ...settings, model } as Settings, first };
    } catch (error) {
      if (!(error instanceof InputError && isAboutOneDay(error))) throw error;
    }
  }
  return { settings };
}

async function* fitStretch(
  settings: Settings,
  days: readonly HistoryDay[],
  pull = 0,
): AsyncGenerator<HistoryEntry> {
  const pause = pauser(settings.signal);
  let before = {};
  for (const { date, ...day } of days) {
    try {
      const fit = await calibrate({ ...settings, ...day, ...before } as CalibrationRequest);
      const { parameters } = fit;
      before = { start: parameters, prior: pull ? { parameters, strength: pull } : undefined };
      yield { date, fit };
    } catch (error) {
      if (!(error instanceof InputError && isAboutOneDay(error))) throw error;
      yield { date, reason: error.message };
    }
    await pause();
  }
}

const stretchSchema = z.array(z.looseObject({})).max(STRETCH_DAYS);

/** A stretch of days on a cluster's worker. `calibrate` checks the settings and each day. */
export const calibrateDays: Routine<
  { settings: Settings; first?: HistoryDay },
  HistoryDay[],
  HistoryEntry[]
> = {
  name: 'calibrate-days',
  async prepare({ settings: given, first }, options) {
    const { settings } = await shaped({ ...given, ...options }, first ? [first] : []);
    return async (days) => {
      validate(stretchSchema, days, 'days');
      const entries: HistoryEntry[] = [];
      for await (const entry of fitStretch(settings, days)) entries.push(entry);
      return entries;
    };
  },
};

async function* fitAll(given: Settings, days: readonly HistoryDay[], pull = 0): AsyncGenerator<HistoryEntry> {
  const { device, threads, executor, signal, ...plain } = given;
  if (isCluster(executor) && pull)
    refuse(
      'pull',
      'makes each day wait for the one before, so a cluster cannot share the days. Leave out one of the two',
    );
  if (typeof given.model !== 'string') refuseFunctionOn(executor, 'model.pricer', 'Name a built-in model');
  const { settings, first } = await shaped(given, days);
  const length = pull ? days.length : STRETCH_DAYS;
  const stretches = Array.from({ length: Math.ceil(days.length / length) }, (_, k) =>
    days.slice(k * length, (k + 1) * length),
  );
  if (isCluster(executor)) {
    const shared = { settings: plain as Settings, first };
    for await (const entries of spread(calibrateDays, shared, stretches, {
      device,
      threads,
      executor,
      signal,
    }))
      yield* entries;
  } else for (const stretch of stretches) yield* fitStretch(settings, stretch, pull);
}

/**
 * Each day starts from the fit before it, and also from the model's own starts where `calibrate` would try those.
 * Without a `pull`, every sixteenth day starts afresh, as the first does.
 */
export async function calibrateHistory<const Given extends ModelChoice>(
  request: HistoryRequest<Given>,
): Promise<HistoryEntry<Given>[]> {
  const { days, pull, onProgress, ...settings } = request as HistoryRequest;
  if (!Array.isArray(days))
    throw new InputError('days must be a list of { date, quotes, market }.', { field: 'days' });
  if (pull !== undefined && !(pull >= 0 && pull < Infinity))
    throw new InputError(`pull must be a number from 0 up, got ${pull}.`, { field: 'pull' });
  if (pull) checkOrder(days);
  const entries: HistoryEntry[] = [];
  for await (const entry of fitAll(settings, days, pull)) {
    entries.push(entry);
    onProgress?.(entries.length / days.length);
  }
  return entries as HistoryEntry<Given>[];
}
