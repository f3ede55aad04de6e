// Fits a model to a file of option or swaption quotes, for one day or for each of many.
import { calibrate, calibrateHistory, calibrationModel } from '@kolmo/calibration';
import type {
  Calibration,
  CalibrationRequest,
  FittedSwaption,
  HistoryDay,
  HistoryEntry,
  HistoryRequest,
} from '@kolmo/calibration';
import type { CheckedGuess } from '@kolmo/calibration/learned';
import { InputError } from '@kolmo/kernel/errors';
import type { MarketInput, SwaptionQuoting } from '@kolmo/market';
import type { Model, ShortRateModel } from '@kolmo/sde';
import { type CalibrateResult, chainResult } from '../chain.js';
import { during, type InputFile, type JobOptions } from '../options.js';
import { type Day, optionDays, swaptionDays } from './days.js';
import { chosenModel } from './model.js';
import type { CalibrateSettings } from './settings.js';

export interface SwaptionResult extends Calibration<string, ShortRateModel, FittedSwaption> {
  readonly date: string | undefined;
  readonly quoting: SwaptionQuoting;
  readonly market: Partial<MarketInput>;
}

type Learned = { readonly inverse?: CheckedGuess };

export type DayResult = (CalibrateResult<Model> | SwaptionResult) & Learned;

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
  'inverse',
] as const;

export type FittedDay = { readonly date: string } & Pick<
  Calibration & Learned,
  (typeof DAILY_FIELDS)[number]
>;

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
  fitAll: (days: readonly HistoryDay[]) => Promise<readonly HistoryEntry[]>,
): Promise<CalibrateFileResult> {
  const failures: { date: string; reason: string }[] = [];
  const all = days.flatMap(({ date, read }) => {
    try {
      return { date: date!, ...read() };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      failures.push({ date: date!, reason: error.message });
      return [];
    }
  });
  const entries = all.length > 0 ? await fitAll(all.map(({ date, day }) => ({ ...day, date }))) : [];
  // Days that only trained an inverse have no entry.
  const readable = all.slice(all.length - entries.length);
  const fitted = entries.flatMap(({ fit, reason }, k) => {
    const { date } = readable[k];
    if (fit)
      return Object.fromEntries([
        ['date', date],
        ...DAILY_FIELDS.map((field) => [field, (fit as Calibration & Learned)[field]]),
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
  settings: CalibrateSettings = {},
  options: JobOptions = {},
): Promise<CalibrateFileResult> {
  const { fit = {}, file = {}, pull, inverse = {} } = settings;
  const isLearned = Object.values(inverse).some((value) => value !== undefined);
  const learned = isLearned
    ? await (await import('./inverse.js')).inverseFitter(settings, options)
    : undefined;
  const model = learned?.model ?? (await chosenModel(settings));
  const daysOf = calibrationModel(model).fits === 'swaptions' ? swaptionDays : optionDays;
  const days = await daysOf(quotes, { ...file, every: file.every ?? learned?.every });
  const request = {
    ...fit,
    model,
    check: settings.pricer?.check,
    seed: options.seed,
    ...during('Calibrating', options),
  };
  const searchAll = (dated: readonly HistoryDay[]): Promise<HistoryEntry[]> =>
    calibrateHistory({ ...request, pull, days: dated } as HistoryRequest);
  if (days.length > 1) return fitHistory(days, learned?.fit ?? searchAll);
  if (pull !== undefined)
    throw new InputError('--pull is for a history, and this is one day.', { field: 'pull' });
  const read = days[0].read();
  if (!learned) return dayResult(read, await calibrate({ ...request, ...read.day } as CalibrationRequest));
  const [entry] = await learned.fit([{ ...read.day, date: days[0].date }]);
  if (!entry.fit) throw new InputError(entry.reason!, { field: 'quotes' });
  return dayResult(read, entry.fit);
}
