import { describeLearning, JOB_LIMITS, learnFile, learnJob } from '@kolmo/jobs';
import { execute, readInput } from '../execute.js';
import type { ChainFlags } from '../flags.js';
import { modelPath, saveModel } from '../outputs.js';
import { openChain } from './chain.js';

interface LearnFlags extends ChainFlags {
  readonly product?: string;
  readonly out?: string;
}

export async function learn(path: string, flags: LearnFlags): Promise<void> {
  const { product, curve } = flags;
  await execute(
    flags,
    { inputs: [path, curve, product], out: await modelPath(path, flags.out) },
    async (options) => {
      const file = product && (await readInput(product, JOB_LIMITS.bytes));
      const chain = await openChain(path, flags);
      const result = await (file ? learnFile(chain, file, options) : learnJob(chain, {}, options));
      const { surrogate, heldOut: _, ...printed } = result;
      return {
        result: printed,
        model: await saveModel(surrogate, path, flags.out),
        describe: () => describeLearning(result),
        report: ({ learningReport }) => learningReport(result, path),
      };
    },
  );
}
