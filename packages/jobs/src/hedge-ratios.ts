import { learnHedgeRatios } from '@kolmo/control/hedging';
import { loadTable } from '@kolmo/io';
import { InputError } from '@kolmo/kernel/errors';
import { listLines } from '@kolmo/kernel/messages';
import type { Chain } from '@kolmo/market';
import { chainDays, readChain } from '@kolmo/market/chain';
import type { InputFile, JobOptions } from './options.js';
import type { Solved } from './solve/solver.js';
import { describeRatios } from './summary/hedge.js';

export interface RatioSettings {
  readonly testFrom?: string | undefined;
  readonly rate?: number | undefined;
  readonly sheet?: string | undefined;
}

/** Learns hedge ratios from a table of option quotes on many days. A day that cannot be read is left out, with a note. */
export async function hedgeRatiosFile(
  { name, contents }: InputFile,
  { testFrom, rate, sheet }: RatioSettings = {},
  { device, threads, signal, seed }: JobOptions = {},
): Promise<Solved> {
  const { days, undated } = chainDays(await loadTable(contents, { name, sheet }));
  if (days.length === 0)
    throw new InputError(`${name} needs quotes from many days, and a column with their dates.`);
  const chains: Chain[] = [];
  const skipped = undated.length > 0 ? [`Skipped ${listLines(undated)}, without a date.`] : [];
  let failure: InputError | undefined;
  for (const { date, table } of days) {
    try {
      chains.push(readChain(table, { rate }));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      failure ??= error;
      skipped.push(`Skipped ${date}. ${error.message.replaceAll(/\n-| Check --date\./g, '')}`);
    }
  }
  if (failure && chains.length < 2) throw failure;
  const learned = await learnHedgeRatios(chains, { testFrom, device, threads, signal, seed });
  const found = { ...learned, notes: [...skipped, ...learned.notes] };
  const { policy, ratios, ...figures } = found;
  const plain = Object.entries(ratios).map(([ratio, { policy: _, ...errors }]) => [ratio, errors]);
  return {
    result: { ...figures, ratios: Object.fromEntries(plain) as object },
    solution: policy,
    describe: () => describeRatios(found),
    report: async (source) => (await import('./report/hedge.js')).ratiosReport(found, source),
  };
}
