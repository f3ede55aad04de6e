import { describePrediction, predictJob } from '@kolmo/jobs/predict';
import { readFileLimited } from '@kolmo/io/files';
import { decodeModel, MODEL_LIMITS } from '@kolmo/io/model-file';
import { loadMultiPredictor, loadPredictor } from '@kolmo/surrogates/predict';
import { execute, readInput } from '../execute.js';
import type { TableFlags } from '../flags.js';

export function predict(modelPath: string, tablePath: string, flags: TableFlags): Promise<void> {
  // Predictions are plain JavaScript, so there is no device to choose.
  const device = flags.device === 'auto' ? 'js' : flags.device;
  return execute({ ...flags, device }, { inputs: [modelPath, tablePath] }, async () => {
    const bytes = await readFileLimited(modelPath, MODEL_LIMITS.bytes);
    const load =
      decodeModel(bytes, modelPath).kind === 'several-outputs' ? loadMultiPredictor : loadPredictor;
    const model = load(bytes, { name: modelPath });
    const result = await predictJob(model, { ...(await readInput(tablePath)), sheet: flags.sheet });
    const { inputs: _, lines: __, ...printed } = result;
    return {
      result: printed,
      describe: () => describePrediction(result),
      report: ({ predictionReport }) => predictionReport(result, tablePath),
    };
  });
}
