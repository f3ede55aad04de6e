import {
  calibrateFile,
  describeCalibration,
  type InverseJobSettings,
  parameterTable,
} from '@kolmo/jobs/quotes';
import type { CalibrateFlags } from '../calibrate-flags.js';
import { readIfGiven, execute, readInput } from '../execute.js';
import { marketFlags } from '../flags.js';
import { writerOf } from '../table-writer.js';

export async function calibrate(path: string, flags: CalibrateFlags): Promise<void> {
  const { model, loss, robust, weights, fix, bound, start, optimiser, minExpiry, maxExpiry, sensitivities } =
    flags;
  const { quoting, shift, every, interpolation, pull, out } = flags;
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
  const write = writerOf(out);
  const { saveInverse, trainUntil, retrain, window, generator, samples } = flags;
  const saved = flags.surrogate === true ? undefined : flags.surrogate;
  const files = {
    inputs: [path, flags.curve, flags.inverse, saved],
    out,
    others: { '--save-inverse': saveInverse },
  };
  await execute(flags, files, async (options) => {
    const curve = await readIfGiven(flags.curve);
    const file = { ...marketFlags(flags), curve, quoting, shift, every, interpolation };
    const inverse: InverseJobSettings = {
      file: await readIfGiven(flags.inverse),
      save: saveInverse === undefined ? undefined : (trained) => trained.save(saveInverse),
      polish: flags.polish === false ? false : undefined,
      trainUntil,
      retrain,
      window,
      generator,
      samples,
    };
    const pricer = {
      surrogate: saved === undefined ? (flags.surrogate as true | undefined) : await readInput(saved),
      varianceTimes: flags.varianceTimes,
      check: flags.check === false ? false : undefined,
    };
    const result = await calibrateFile(await readInput(path), { fit, file, pull, inverse, pricer }, options);
    await write?.(parameterTable(result));
    const failed = result.history?.failures.length ?? 0;
    return {
      result,
      model: saveInverse,
      table: out,
      shortfall: failed > 0 && `no fit on ${failed} of the days.`,
      describe: () => describeCalibration(result),
      report: ({ calibrationReport }) => calibrationReport(result, path),
    };
  });
}
