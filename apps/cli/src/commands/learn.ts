import { describeLearning, JOB_LIMITS, learnFile, learnJob } from '@kolmo/jobs';
import { execute, readInput } from '../execute.js';
import type { ChainFlags } from '../flags.js';
import { unusedName } from '../outputs.js';
import { openChain } from './chain.js';

interface LearnFlags extends ChainFlags {
  readonly product?: string;
  readonly out?: string;
}

export async function learn(path: string, flags: LearnFlags): Promise<void> {
  const { product, curve } = flags;
  const modelPath = async (): Promise<string> => flags.out ?? unusedName(path, '.kolmo');
  await execute(flags, { inputs: [path, curve, product], out: await modelPath() }, async (options) => {
    const file = product && (await readInput(product, JOB_LIMITS.bytes));
    const chain = await openChain(path, flags);
    const result = await (file ? learnFile(chain, file, options) : learnJob(chain, {}, options));
    const { surrogate, heldOut: _, ...printed } = result;
    // Another run may have taken the default name since it was checked.
    const model = await modelPath();
    await surrogate.save(model);
    return {
      result: printed,
      model,
      describe: () => describeLearning(result),
      report: ({ learningReport }) => learningReport(result, path),
    };
  });
}
