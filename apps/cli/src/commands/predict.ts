import { describePrediction, predictJob } from '@kolmo/jobs/predict';
import { readFileLimited } from '@kolmo/io/files';
import { MODEL_LIMITS } from '@kolmo/io/model-file';
import { loadPredictor } from '@kolmo/surrogates/predict';
import { execute, readInput } from '../execute.js';
import type { CommonFlags } from '../flags.js';

export function predict(modelPath: string, tablePath: string, flags: CommonFlags): Promise<void> {
  return execute(flags, { inputs: [modelPath, tablePath] }, async () => {
    const model = loadPredictor(await readFileLimited(modelPath, MODEL_LIMITS.bytes), { name: modelPath });
    const result = predictJob(model, await readInput(tablePath));
    const { inputs: _, lines: __, ...printed } = result;
    return {
      result: printed,
      describe: () => describePrediction(result),
      report: ({ predictionReport }) => predictionReport(result, tablePath),
    };
  });
}
