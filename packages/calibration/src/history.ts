// One model, fitted day after day.
import { InputError, refuse } from '@kolmo/kernel/errors';
import { quote } from '@kolmo/kernel/messages';
import { pauser } from '@kolmo/kernel/pause';
import { fitWithModel } from './problem.js';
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

/** Each day starts from the fit before it, and also from the model's own starts where `calibrate` would try those. */
export async function calibrateHistory<const Given extends ModelChoice>(
  request: HistoryRequest<Given>,
): Promise<HistoryEntry<Given>[]> {
  const { days, pull, onProgress, ...shared } = request as HistoryRequest;
  if (!Array.isArray(days))
    throw new InputError('days must be a list of { date, quotes, market }.', { field: 'days' });
  if (pull !== undefined && !(pull >= 0 && pull < Infinity))
    throw new InputError(`pull must be a number from 0 up, got ${pull}.`, { field: 'pull' });
  if (pull) checkOrder(days);
  const entries: HistoryEntry[] = [];
  const pause = pauser(shared.signal);
  // A model that is shaped to its quotes keeps the first day's shape, so that every day has the same parameters.
  let before = {};
  for (const { date, ...day } of days as HistoryDay[]) {
    try {
      const { fit, model } = await fitWithModel<ModelChoice>({
        ...shared,
        ...day,
        ...before,
      } as CalibrationRequest);
      entries.push({ date, fit });
      const { parameters } = fit;
      before = { model, start: parameters, prior: pull ? { parameters, strength: pull } : undefined };
    } catch (error) {
      if (!(error instanceof InputError && isAboutOneDay(error))) throw error;
      entries.push({ date, reason: error.message });
    }
    onProgress?.(entries.length / days.length);
    await pause();
  }
  return entries as HistoryEntry<Given>[];
}
