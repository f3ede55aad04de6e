import { mean } from '@kolmo/math';
import { seededUniform } from '@kolmo/math/seeded';
import { type KolmogorovMethod, solveKolmogorov } from '@kolmo/pde';
import { type Group, testSeed } from '../problem.js';
import { kolmogorovProblems, relativeErrors } from '../problems/kolmogorov.js';

export const kolmogorov: Group = {
  name: 'kolmogorov',
  methods: ['quadratic'],
  sizes: { trainingSize: 2048, testSize: 1000 },
  core: ['parametric-bs-put'],
  problems: Object.entries(kolmogorovProblems).map(([id, problem]) => ({
    id,
    summary: problem.summary,
    source: problem.source,
    async attempt({ learner, method: type }, { trainingSize, testSize }, seed, options) {
      const method = learner ? { type: 'regression', learner, points: trainingSize } : type && { type };
      const request = {
        ...problem.equation,
        method: method as KolmogorovMethod | undefined,
        seed,
        ...options,
      };
      const { solution, runtime } = await solveKolmogorov(request);
      const { length } = solution.inputs;
      const errors = relativeErrors(
        problem,
        solution,
        new Float64Array(testSize * length).map(seededUniform(testSeed(seed))),
      );
      const middle = solution.pointAt(new Float64Array(length).fill(0.5));
      return {
        reference: problem.exact(middle),
        // The result's own `value` is simulated, and so the same for all learners.
        estimate: solution.values([middle])[0],
        testError: mean(errors),
        largestError: errors.reduce((a, b) => Math.max(a, b)),
        runtime,
      };
    },
  })),
};
