import { calibrateFile, describeCalibration, parameterTable } from '@kolmo/jobs';
import type { CalibrateFlags } from '../calibrate-flags.js';
import { execute, readInput } from '../execute.js';
import { EXIT } from '../exit.js';
import { writerOf } from '../table-writer.js';

export async function calibrate(path: string, flags: CalibrateFlags): Promise<void> {
  const { model, loss, robust, weights, fix, bound, start, optimiser, minExpiry, maxExpiry, sensitivities } =
    flags;
  const {
    spot,
    date,
    expiry,
    rate,
    dividendYield,
    right,
    sheet,
    quoting,
    shift,
    every,
    interpolation,
    pull,
    out,
  } = flags;
  const fit = {
    model,
    loss,
    robust,
    weights,
    fixed: fix,
    bounds: bound,
    start,
    optimiser,
    minExpiry,
    maxExpiry,
    sensitivities,
  };
  const write = out === undefined ? undefined : writerOf(out);
  let failed = 0;
  await execute(flags, { inputs: [path, flags.curve], out }, async (options) => {
    const curve = flags.curve === undefined ? undefined : await readInput(flags.curve);
    const file = {
      spot,
      date,
      expiry,
      rate,
      curve,
      dividendYield,
      right,
      sheet,
      quoting,
      shift,
      every,
      interpolation,
    };
    const result = await calibrateFile(await readInput(path), { fit, file, pull }, options);
    await write?.(parameterTable(result));
    failed = result.history?.failures.length ?? 0;
    return {
      result,
      table: out,
      describe: () => describeCalibration(result),
      report: ({ calibrationReport }) => calibrationReport(result, path),
    };
  });
  if (failed === 0) return;
  process.stderr.write(`kolmo: no fit on ${failed} of the days.\n`);
  process.exitCode = EXIT.badInput;
}
