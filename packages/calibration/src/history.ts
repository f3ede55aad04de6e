// One model, fitted day after day.
import { InputError } from '@kolmo/kernel';
import { pauser } from '@kolmo/kernel/pause';
import { calibrate } from './problem.js';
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

/** Each day starts from the fit before it, and also from the model's own starts where `calibrate` would try those. */
export async function calibrateHistory<const Given extends ModelChoice>(
  request: HistoryRequest<Given>,
): Promise<HistoryEntry<Given>[]> {
  const { days, pull, onProgress, ...shared } = request as HistoryRequest;
  if (!Array.isArray(days))
    throw new InputError('days must be a list of { date, quotes, market }.', { field: 'days' });
  if (pull !== undefined && !(pull >= 0 && pull < Infinity))
    throw new InputError(`pull must be a number from 0 up, got ${pull}.`, { field: 'pull' });
  const entries: HistoryEntry[] = [];
  const pause = pauser(shared.signal);
  let parameters: Readonly<Record<string, number>> | undefined;
  for (const { date, ...day } of days as HistoryDay[]) {
    const before = parameters && {
      start: parameters,
      prior: pull ? { parameters, strength: pull } : undefined,
    };
    try {
      const fit = await calibrate({ ...shared, ...day, ...before } as CalibrationRequest);
      entries.push({ date, fit });
      ({ parameters } = fit);
    } catch (error) {
      if (!(error instanceof InputError && isAboutOneDay(error))) throw error;
      entries.push({ date, reason: error.message });
    }
    onProgress?.(entries.length / days.length);
    await pause();
  }
  return entries as HistoryEntry<Given>[];
}
