import { describeSurface, surfaceJob, type SurfaceJobSettings } from '@kolmo/jobs/quotes';
import { InputError } from '@kolmo/kernel/errors';
import { execute } from '../execute.js';
import type { ChainFlags } from '../flags.js';
import { writerOf } from '../table-writer.js';
import { openChain } from './chain.js';

type SurfaceFlags = ChainFlags & SurfaceJobSettings & { readonly out?: string; readonly table?: string };

export function surface(path: string, flags: SurfaceFlags): Promise<void> {
  const { method, smoothing, minExpiry, maxExpiry, american, repair, out, table } = flags;
  const write = writerOf(table, '--table');
  if (out !== undefined && /\.(csv|parquet)$/i.test(out)) {
    throw new InputError(`--out writes a model file. For a table, give --table ${out}.`);
  }
  return execute(
    flags,
    { inputs: [path, flags.curve], out, others: { '--table': table } },
    async (options) => {
      const settings = { method, smoothing, minExpiry, maxExpiry, american, repair };
      const { result, surface: fitted } = await surfaceJob(await openChain(path, flags), settings, options);
      if (out !== undefined) await fitted.save(out);
      await write?.(fitted.table());
      return {
        result,
        model: out,
        table,
        describe: () => describeSurface(result),
        report: ({ surfaceReport }) => surfaceReport(result, fitted, path),
      };
    },
  );
}
