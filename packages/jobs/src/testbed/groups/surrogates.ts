import { auto, type Columns, designPoints } from '@kolmo/surrogates';
import { type Group, testSeed } from '../problem.js';
import { surrogateProblems } from '../problems/surrogates.js';

export const surrogates: Group = {
  name: 'surrogates',
  methods: [],
  sizes: { trainingSize: 1000, testSize: 10_000 },
  core: Object.keys(surrogateProblems),
  problems: Object.entries(surrogateProblems).map(([id, { domain, prices, ...described }]) => ({
    id,
    ...described,
    async attempt({ learner = auto() }, { trainingSize, testSize }, seed, options) {
      const { device, threads, signal } = options;
      const labelled = async (inputs: Columns): Promise<{ inputs: Columns; values: Float64Array }> => ({
        inputs,
        values: await prices(inputs, { device, threads, signal }),
      });
      const training = await labelled(
        learner.design?.(domain) ?? (await designPoints(domain, { count: trainingSize, seed })),
      );
      const heldOut = await labelled(await designPoints(domain, { count: testSize, seed: testSeed(seed) }));
      const data = { domain, heldOut, ...(learner.design ? { values: training.values } : training) };
      const fit = await learner.fit(data, { seed, device, threads, signal });
      const middle = Object.fromEntries(
        Object.entries(domain).map(([name, [low, high]]) => [name, Float64Array.of((low + high) / 2)]),
      );
      const { rmse, maxError } = fit.validation ?? (await fit.validate(heldOut)).validation!;
      return {
        reference: (await labelled(middle)).values[0],
        estimate: fit.predictBatch(middle).values[0],
        testError: rmse,
        largestError: maxError,
      };
    },
  })),
};
