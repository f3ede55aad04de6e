// The days of a file of quotes, each ready to fit or with the reason why it is not.
import type { HistoryDay } from '@kolmo/calibration';
import { loadTable } from '@kolmo/io';
import { InputError } from '@kolmo/kernel/errors';
import { listLines } from '@kolmo/kernel/messages';
import { chainDays, readChain } from '@kolmo/market/chain';
import { loadCurves, loadSwaptions, readSwaptions } from '@kolmo/market/swaptions';
import type { InputFile } from '../options.js';
import { type FileSettings, refuseStray } from './settings.js';

export interface Day {
  readonly date: string | undefined;
  /** Throws an `InputError` if the day cannot be used. */
  read(): { day: HistoryDay; notes: readonly string[] };
}

const curvesOf = ({ curve }: FileSettings): ReturnType<typeof loadCurves> | undefined =>
  curve && loadCurves(curve.contents, { name: curve.name });

export async function swaptionDays({ name, contents }: InputFile, file: FileSettings): Promise<Day[]> {
  refuseStray(
    file,
    ['spot', 'expiry', 'dividendYield', 'right'],
    'option chains, and this model fits swaptions',
  );
  const { date, quoting, shift, sheet, rate, every, interpolation = 'monotone-cubic' } = file;
  const { days, notes } = await loadSwaptions(contents, { name, date, quoting, shift, sheet });
  if ((rate === undefined) === (file.curve === undefined))
    throw new InputError('Swaptions need interest rates: give one of --curve and --rate.', {
      field: 'curve',
    });
  const curveOn = await curvesOf(file);
  const leg = every
    ? []
    : ['The swaps were taken to pay their fixed rate once a year. Otherwise give --every.'];
  return days.map((quotes) => ({
    date: quotes.date,
    read() {
      const found = curveOn?.(quotes.date);
      const market = { date: quotes.date, rate: found ? { ...found.curve, interpolation } : rate! };
      const ofCurve = found?.notes.map((note) => `Curve: ${note}`) ?? [];
      return {
        day: { quotes, market, conventions: every ? { every } : {} },
        notes: [...notes, ...ofCurve, ...leg],
      };
    },
  }));
}

function holdsSwaptions(table: Parameters<typeof readSwaptions>[0]): boolean {
  try {
    return readSwaptions(table, { quoting: 'normal' }).days[0].swaptions.every(({ tenor }) => tenor >= 1);
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

export async function optionDays({ name, contents }: InputFile, file: FileSettings): Promise<Day[]> {
  refuseStray(
    file,
    ['quoting', 'shift', 'every', 'interpolation'],
    'swaptions: give --model hull-white or --model g2',
  );
  const { spot, date, expiry, rate, dividendYield, right, sheet } = file;
  const curve = file.curve && (await loadTable(file.curve.contents, { name: file.curve.name }));
  const options = { spot, date, expiry, rate, curve, dividendYield, right };
  try {
    const table = await loadTable(contents, { name, sheet });
    const { days, undated } = date === undefined ? chainDays(table) : { days: [], undated: [] };
    if (days.length === 0) {
      const quotes = readChain(table, options);
      return [{ date: quotes.date, read: () => ({ day: { quotes }, notes: quotes.notes }) }];
    }
    refuseStray(file, ['spot'], `one day, and ${name} has ${days.length}. Choose one with --date`);
    const skipped = undated.length > 0 ? [`Skipped ${listLines(undated)}, without a date.`] : [];
    return days.map((day) => ({
      date: day.date,
      read() {
        const quotes = readChain(day.table, options);
        return { day: { quotes }, notes: [...quotes.notes, ...skipped] };
      },
    }));
  } catch (error) {
    if (!(error instanceof InputError && holdsSwaptions(contents))) throw error;
    const message = `${error.message} If these are swaptions, give --model hull-white or --model g2.`;
    throw new InputError(message, error.place, { cause: error });
  }
}
