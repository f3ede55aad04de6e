import { describeTraining, trainJob } from '@kolmo/jobs/train';
import { execute, readInput } from '../execute.js';
import type { TableFlags } from '../flags.js';
import { modelPath, saveModel } from '../outputs.js';

interface TrainFlags extends TableFlags {
  readonly target?: string;
  readonly learner?: string;
  readonly inputs?: string[];
  readonly dates?: string | false;
  readonly heldOut?: number;
  readonly components?: number;
  readonly targetError?: number;
  readonly seconds?: number;
  readonly set?: object;
  readonly out?: string;
}

export async function train(path: string, flags: TrainFlags): Promise<void> {
  const { target, learner, inputs, dates, sheet, components, targetError, seconds } = flags;
  const own = {
    ...flags.set,
    ...(targetError !== undefined && { targetError }),
    ...(seconds !== undefined && { seconds }),
  };
  const settings = { target, learner, inputs, dates, components, heldOutShare: flags.heldOut, settings: own };
  await execute(flags, { inputs: [path], out: await modelPath(path, flags.out) }, async (options) => {
    const result = await trainJob({ ...(await readInput(path)), sheet }, settings, options);
    const { surrogate, heldOut: _, ...printed } = result;
    return {
      result: printed,
      model: await saveModel(surrogate, path, flags.out),
      describe: () => describeTraining(result),
      report: ({ trainingReport }) => trainingReport(result, path),
    };
  });
}
