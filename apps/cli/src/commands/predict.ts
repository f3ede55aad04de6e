import { describePrediction, predictJob } from '@kolmo/jobs/predict';
import { readFileLimited } from '@kolmo/io/files';
import { MODEL_LIMITS } from '@kolmo/io/model-file';
import { hasSeveralOutputs, loadMultiPredictor, loadPredictor } from '@kolmo/surrogates/predict';
import { execute, readInput } from '../execute.js';
import type { TableFlags } from '../flags.js';
import { writerOf } from '../table-writer.js';

/** A smaller table is priced before the compiler, which speeds up large batches, could have loaded. */
const BYTES_THAT_REPAY_THE_COMPILER = 1e6;

export function predict(
  modelPath: string,
  tablePath: string,
  flags: TableFlags & { readonly out?: string },
): Promise<void> {
  const { out, sheet } = flags;
  const write = writerOf(out);
  // Predictions have JavaScript's bits wherever they run, so there is no device to choose.
  const device = flags.device === 'auto' ? 'js' : flags.device;
  return execute({ ...flags, device }, { inputs: [modelPath, tablePath], out }, async () => {
    const bytes = await readFileLimited(modelPath, MODEL_LIMITS.bytes);
    const table = await readInput(tablePath);
    const { loadMultiSurrogate, loadSurrogate } =
      table.contents.length < BYTES_THAT_REPAY_THE_COMPILER
        ? { loadMultiSurrogate: loadMultiPredictor, loadSurrogate: loadPredictor }
        : await import('@kolmo/surrogates');
    const load = hasSeveralOutputs(bytes, modelPath) ? loadMultiSurrogate : loadSurrogate;
    const result = await predictJob(
      await load(bytes, { name: modelPath }),
      { ...table, sheet },
      { withTable: out !== undefined },
    );
    await write?.(result.table!);
    const { inputs: _, lines: __, table: ___, ...printed } = result;
    return {
      result: printed,
      table: out,
      describe: () => describePrediction(result),
      report: ({ predictionReport }) => predictionReport(result, tablePath),
    };
  });
}
