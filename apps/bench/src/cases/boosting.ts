import { mean, rootMeanSquare } from '@kolmo/math';
import { gradientBoosting } from '@kolmo/surrogates';
import { type Case, PLAIN, PLAIN_RUNTIME as runtime, trial } from '../case.js';
import { calls, testCalls } from './calls.js';

export const boosting: Case<'size'> = {
  summary: 'Fit 500 boosted trees, and predict as many points as they were fitted to',
  sizes: { size: 100_000 },
  ...PLAIN,
  peerCase: 'boosting',
  async prepare({ size }) {
    const [training, test] = [await calls(1, size), await testCalls(size)];
    const learner = gradientBoosting({
      trees: 500,
      leaves: 31,
      learningRate: 0.1,
      bins: 255,
      minLeafRows: 20,
      patience: false,
    });
    return trial(
      async () => (await learner.fit(training, { heldOutShare: 0 })).predictBatch(test.inputs).values,
      (prices) => ({
        value: mean(prices),
        error: rootMeanSquare(prices.map((found, row) => found - test.values[row])),
        runtime,
      }),
    );
  },
};
