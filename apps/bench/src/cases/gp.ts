import { mean, rootMeanSquare } from '@kolmo/math';
import { column, defineKernel, run } from '@kolmo/kernel';
import { gaussianProcess } from '@kolmo/surrogates';
import { type Case, trial } from '../case.js';
import { calls, testCalls } from './calls.js';

export const gp: Case<'size'> = {
  summary: 'Fit a Gaussian process by maximum likelihood, and predict 100 times as many points',
  sizes: { size: 1000 },
  float64Only: true,
  peerCase: 'gp',
  async prepare({ size }, { device, threads }) {
    const [training, test] = [await calls(1, size), await testCalls(100 * size)];
    const centre = mean(training.values);
    const noise = 1e-3 * rootMeanSquare(training.values.map((value) => value - centre));
    const point = Object.fromEntries(Object.keys(test.inputs).map((name) => [name, column(name)]));
    return trial(
      async () => {
        const learner = gaussianProcess({ trend: 'none', noise });
        const fit = await learner.fit<string>(training, { device, threads, heldOutShare: 0 });
        const graph = fit.toGraph('gp');
        const kernel = defineKernel({ outputs: { price: graph.predict(point) } });
        const call = { rows: test.values.length, parameters: graph.parameters, columns: test.inputs };
        return { fit, ...(await run(kernel, call, { device, threads })) };
      },
      ({ fit, outputs: { price }, runtime }) => ({
        value: mean(price),
        error: rootMeanSquare(price.map((found, row) => found - test.values[row])),
        logLikelihood: fit.diagnostics.chosen!.logLikelihood,
        runtime,
      }),
    );
  },
};
