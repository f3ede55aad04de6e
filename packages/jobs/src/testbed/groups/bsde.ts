import { type Method, solveBsde } from '@kolmo/bsde';
import type { Group } from '../problem.js';
import { bsdeProblems } from '../problems/bsde.js';

const methods = [
  'quadrature',
  'rawbfst',
  'stratified',
  'picard',
  'dbdp',
  'deep-bsde',
] satisfies Method['type'][];

export const bsde: Group = {
  name: 'bsde',
  methods,
  sizes: { trainingSize: 2000, testSize: 8000 },
  core: ['bergman-call-spread-1', 'logistic-2'],
  problems: Object.entries(bsdeProblems).map(([id, { equation, known, ...described }]) => ({
    id,
    ...described,
    async attempt({ learner, method: type }, { trainingSize, testSize }, seed, options) {
      const method = learner
        ? { type: 'regression' as const, learner, trainingPaths: trainingSize, paths: testSize }
        : type && { type };
      const request = { ...equation, method: method as Method | undefined, seed, ...options };
      const { value, standardError, runtime } = await solveBsde(request);
      return { reference: known, estimate: value, standardError, runtime };
    },
  })),
};
