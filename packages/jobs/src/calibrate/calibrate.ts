// Fits a model to a file of option or swaption quotes, for one day or for each of many.
import { calibrate, calibrateHistory, calibrationModel } from '@kolmo/calibration';
import type {
  Calibration,
  CalibrationRequest,
  FittedSwaption,
  HistoryDay,
  HistoryRequest,
} from '@kolmo/calibration';
import { InputError } from '@kolmo/kernel/errors';
import type { MarketInput, SwaptionQuoting } from '@kolmo/market';
import type { Model, ShortRateModel } from '@kolmo/sde';
import { type CalibrateResult, chainResult } from '../chain.js';
import { during, type InputFile, type JobOptions } from '../options.js';
import { type Day, optionDays, swaptionDays } from './days.js';
import type { CalibrateSettings } from './settings.js';

export interface SwaptionResult extends Calibration<string, ShortRateModel, FittedSwaption> {
  readonly date: string | undefined;
  readonly quoting: SwaptionQuoting;
  readonly market: Partial<MarketInput>;
}

export type DayResult = CalibrateResult<Model> | SwaptionResult;

const DAILY_FIELDS = [
  'parameters',
  'standardErrors',
  'rmseVol',
  'meanErrorVol',
  'quotesUsed',
  'converged',
  'atBound',
  'unidentified',
  'notes',
] as const;

export type FittedDay = { readonly date: string } & Pick<Calibration, (typeof DAILY_FIELDS)[number]>;

export interface History {
  readonly days: readonly FittedDay[];
  /** The days that have no fit. */
  readonly failures: readonly { readonly date: string; readonly reason: string }[];
}

/** For a history, the fields beside it are those of its last fitted day. */
export type CalibrateFileResult = DayResult & { readonly history?: History };

type Read = ReturnType<Day['read']>;

function dayResult({ day, notes }: Read, fit: object): DayResult {
  if (!('swaptions' in day.quotes))
    return chainResult(day.quotes as never, fit as Calibration<string, Model>, notes);
  const { date, quoting } = day.quotes;
  const found = fit as SwaptionResult;
  return { ...found, date, quoting, market: day.market!, notes: [...notes, ...found.notes] };
}

async function fitHistory(
  days: readonly Day[],
  request: { readonly model: string; readonly pull: number | undefined },
): Promise<CalibrateFileResult> {
  const failures: { date: string; reason: string }[] = [];
  const readable = days.flatMap(({ date, read }) => {
    try {
      return { date: date!, ...read() };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      failures.push({ date: date!, reason: error.message });
      return [];
    }
  });
  const dated: HistoryDay[] = readable.map(({ day }) => day);
  const entries = await calibrateHistory({ ...request, days: dated } as HistoryRequest);
  const fitted = entries.flatMap(({ fit, reason }, k) => {
    const { date } = readable[k];
    if (fit)
      return Object.fromEntries([
        ['date', date],
        ...DAILY_FIELDS.map((field) => [field, fit[field]]),
      ]) as FittedDay;
    failures.push({ date, reason: reason! });
    return [];
  });
  failures.sort((a, b) => (a.date < b.date ? -1 : 1));
  const last = entries.findLastIndex(({ fit }) => fit);
  if (last < 0)
    throw new InputError(
      `None of the ${days.length} days could be fitted. On ${failures[0].date}: ${failures[0].reason}`,
    );
  return { ...dayResult(readable[last], entries[last].fit!), history: { days: fitted, failures } };
}

export async function calibrateFile(
  quotes: InputFile,
  { fit = {}, file = {}, pull }: CalibrateSettings = {},
  options: JobOptions = {},
): Promise<CalibrateFileResult> {
  const { model = 'heston' } = fit;
  const days = await (calibrationModel(model).fits === 'swaptions' ? swaptionDays : optionDays)(quotes, file);
  const request = { ...fit, model, seed: options.seed, ...during('Calibrating', options) };
  if (days.length > 1) return fitHistory(days, { ...request, pull });
  if (pull !== undefined)
    throw new InputError('--pull is for a history, and this is one day.', { field: 'pull' });
  const read = days[0].read();
  return dayResult(read, await calibrate({ ...request, ...read.day } as CalibrationRequest));
}
