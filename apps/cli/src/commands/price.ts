import { describePrice, JOB_LIMITS, priceFile } from '@kolmo/jobs/price';
import { InputError } from '@kolmo/kernel/errors';
import { readIfGiven, execute, readInput } from '../execute.js';
import type { TableFlags } from '../flags.js';
import { writerOf } from '../table-writer.js';

interface PriceFlags extends TableFlags {
  readonly curve?: string;
  readonly trades?: string;
  readonly out?: string;
}

async function priceTrades(path: string, trades: string, flags: PriceFlags): Promise<void> {
  const { out, sheet, json } = flags;
  const write = writerOf(out);
  const { describeTrades, tradeRows, tradesFile } = await import('@kolmo/jobs/trades');
  await execute(flags, { inputs: [path, trades, flags.curve], out }, async (options) => {
    const [job, table] = [await readInput(path, JOB_LIMITS.bytes), { ...(await readInput(trades)), sheet }];
    const result = await tradesFile(job, table, { ...options, curve: await readIfGiven(flags.curve) });
    options.onProgress?.({ stage: 'Writing', fraction: 0 });
    await write?.(result.table);
    const failed = result.failures.length;
    const { table: _, ...summary } = result;
    return {
      result: json && !write ? { ...summary, trades: tradeRows(result) } : summary,
      table: out,
      shortfall: failed > 0 && `no price for ${failed} of the trades.`,
      describe: () => describeTrades(result),
      report: ({ tradesReport }) => tradesReport(result, trades),
    };
  });
}

export function price(path: string, flags: PriceFlags): Promise<void> {
  if (flags.trades !== undefined) return priceTrades(path, flags.trades, flags);
  const { out, sheet } = flags;
  if (sheet !== undefined) throw new InputError('--sheet needs --trades, a table to price.');
  if (out !== undefined && /\.(?:csv|parquet)$/i.test(out)) {
    throw new InputError(`--out ${out} needs --trades, a table to price.`);
  }
  return execute(flags, { inputs: [path, flags.curve], out }, async (options) => {
    const job = await readInput(path, JOB_LIMITS.bytes);
    const result = await priceFile(job, {
      ...options,
      curve: await readIfGiven(flags.curve),
      needsPolicy: out !== undefined,
    });
    if (out) await result.policy!.save(out);
    return {
      result,
      model: out,
      describe: () => describePrice(result),
      report: ({ priceReport }) => priceReport(result, path, options),
    };
  });
}
