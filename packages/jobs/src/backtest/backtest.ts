// `kolmo backtest`: from a file of dated texts and files of prices to an out-of-sample answer.
import { formatDay } from '@kolmo/io';
import { InputError } from '@kolmo/kernel/errors';
import { list, quote } from '@kolmo/kernel/messages';
import { validate } from '@kolmo/market';
import {
  type Backtest,
  exchange,
  type Fold,
  knownTimes,
  type Span,
  type Study,
  studySignal,
} from '@kolmo/signals';
import { OF_THE_JOB, readJson } from '../json-file.js';
import { during, type InputFile, type JobOptions } from '../options.js';
import { checkVersion } from '../version.js';
import { type Headlines, readHeadlines } from './headlines.js';
import { backtestSchema, type ReadFile } from './job.js';
import { readPrices } from './prices.js';

export { JOB_LIMITS } from '../json-file.js';
export { describeBacktest } from '../summary/backtest.js';
export type { ReadFile };

/** The first and last days, as YYYY-MM-DD. */
type Period = readonly [from: string, to: string];

export interface BacktestResult
  extends Pick<Study, 'isFound' | 'information' | 'settings'>, Omit<Backtest, 'returns'> {
  readonly assets: readonly string[];
  readonly texts: Omit<Headlines, 'events'>;
  /** Of the tested sessions, which `equity` and `grossEquity` follow. */
  readonly dates: readonly string[];
  readonly folds: readonly (Omit<Fold, 'training' | 'test'> & Record<'training' | 'test', Period>)[];
  readonly notes: readonly string[];
}

export interface BacktestOutcome extends Pick<Study, 'signals' | 'weights'> {
  readonly result: BacktestResult;
}

export interface BacktestJob {
  /** The files that it will read, as it names them. */
  readonly files: readonly string[];
  run(read: ReadFile, options?: JobOptions): Promise<BacktestOutcome>;
}

/** Checks a job file. Errors give the line and column of the fault. */
export async function readBacktest({ name, contents }: InputFile): Promise<BacktestJob> {
  const file = readJson(contents, name);
  const {
    headlines,
    prices: source,
    close,
    earlyCloses,
    version: _,
    ...settings
  } = await file.locating(() => {
    checkVersion(file.value);
    return validate(backtestSchema, file.value);
  });
  const market = await file.locating(() => exchange(close, earlyCloses));
  await file.locating(() => knownTimes(headlines.timeZone));

  async function run(read: ReadFile, options: JobOptions): Promise<BacktestOutcome> {
    const notes: string[] = [];
    const { days, assets, values } = await readPrices(source, market, read, notes);
    const { events, ...texts } = await readHeadlines(
      headlines,
      { assets, timeZone: market.timeZone },
      read,
      notes,
      options,
    );
    const silent = assets.filter((_, k) => events[k].times.length === 0);
    if (silent.length > 0)
      notes.push(`These assets have no texts, and are never held: ${list(silent.map(quote))}.`);
    const closes = days.map((day) => market.closeOn(day));
    const { signal, onProgress } = during('Walking forward', options);
    const study = await studySignal({ closes, prices: values, events }, { ...settings, signal, onProgress });
    if (study.information.sessions === 0)
      throw new InputError('No asset has both a text and prices in the tested sessions.');

    const stale = assets.filter((_, k) =>
      values[k].subarray(...study.tested).some((price, t) => Number.isNaN(price) && study.weights[k][t - 1]),
    );
    if (stale.length > 0)
      notes.push(`Held while they had no price, and valued at their last: ${list(stale.map(quote))}.`);
    const period = ([start, end]: Span): Period => [formatDay(days[start]), formatDay(days[end - 1])];
    const { returns: _returns, ...performance } = study.backtest;
    const result = {
      isFound: study.isFound,
      information: study.information,
      ...performance,
      dates: days.slice(...study.tested).map(formatDay),
      folds: study.folds.map((fold) => ({
        ...fold,
        training: period(fold.training),
        test: period(fold.test),
      })),
      assets,
      texts,
      settings: study.settings,
      notes,
    };
    return { result, signals: study.signals, weights: study.weights };
  }

  const files = [headlines.file, headlines.model, source.file, ...Object.values(source.files ?? {})];
  return {
    files: files.filter((each) => each !== undefined),
    run: (read, options = {}) => file.locating(() => run(read, options), '', OF_THE_JOB),
  };
}

/** The columns of a table with a row for each tested session and asset. */
export function positionTable({
  result: { dates, assets },
  signals,
  weights,
}: BacktestOutcome): Record<string, (string | number)[]> {
  const column = <Cell>(cellAt: (session: number, asset: number) => Cell): Cell[] =>
    dates.flatMap((_, t) => assets.map((_name, k) => cellAt(t, k)));
  return {
    date: column((t) => dates[t]),
    asset: column((_, k) => assets[k]),
    signal: column((t, k) => signals[k][t]),
    weight: column((t, k) => weights[k][t]),
  };
}
