import { describeTraining, trainJob } from '@kolmo/jobs/train';
import { execute, readInput } from '../execute.js';
import type { TableFlags } from '../flags.js';
import { unusedName } from '../outputs.js';

interface TrainFlags extends TableFlags {
  readonly target?: string;
  readonly learner?: string;
  readonly inputs?: string[];
  readonly dates?: string | false;
  readonly heldOut?: number;
  readonly set?: object;
  readonly out?: string;
}

export async function train(path: string, flags: TrainFlags): Promise<void> {
  const { target, learner, inputs, dates, sheet } = flags;
  const settings = { target, learner, inputs, dates, heldOutShare: flags.heldOut, settings: flags.set };
  const modelPath = async (): Promise<string> => flags.out ?? unusedName(path, '.kolmo');
  await execute(flags, { inputs: [path], out: await modelPath() }, async (options) => {
    const result = await trainJob({ ...(await readInput(path)), sheet }, settings, options);
    const { surrogate, heldOut: _, ...printed } = result;
    // Another run may have taken the default name since it was checked.
    const model = await modelPath();
    await surrogate.save(model);
    return {
      result: printed,
      model,
      describe: () => describeTraining(result),
      report: ({ trainingReport }) => trainingReport(result, path),
    };
  });
}
