import { fractionalProblems, type StoppingProblem, stoppingProblems } from '@kolmo/jobs/testbed';
import { evaluatePolicy, fitPolicy, priceByRegression, problemOf } from '@kolmo/stopping';
import type { RegressionRequest, RegressionResult } from '@kolmo/stopping';
import { type Case, casesOf, largestDistance, trial } from '../case.js';

const [PUT, MAX_CALL] = ['ls-put-S36-vol20-T1', 'maxcall-sym-d5-S100'].map(
  (id) => stoppingProblems[id].trades[0],
);

/** The peers' method: a plain polynomial, no variance reduction and no upper bound. */
function plainRegression(
  name: string,
  summary: string,
  request: RegressionRequest,
  usualPaths: number,
): Case<'paths'> {
  return {
    summary,
    sizes: { paths: usualPaths },
    float64Only: true,
    peerCase: name,
    prepare({ paths }, options) {
      const trainingPaths = Math.ceil((request.method!.trainingPaths! * paths) / usualPaths);
      const method = { ...request.method, trainingPaths, paths, controlVariates: false, upperBound: false };
      return trial(
        () => priceByRegression({ ...request, method, ...options }),
        ({ price, standardError, runtime }) => ({ value: price, standardError, runtime }),
      );
    },
  };
}

const pricingPass: Case<'paths'> = {
  summary: 'The lower bound of a fitted policy, on a put with 50 dates',
  sizes: { paths: 1_000_000 },
  float64Only: true,
  async prepare({ paths }, options) {
    const policy = await fitPolicy(problemOf(PUT), options);
    return trial(
      () => evaluatePolicy(policy, { paths, upperBound: false, ...options }),
      ({ price, standardError, runtime }) => ({ value: price, standardError, runtime }),
    );
  },
};

export const FIELDS = ['standardError', 'lower', 'upper', 'upperError', 'interval'] as const;
/** These two are compared with published bounds and times, so they take enough paths for errors as small. */
const OWN_PATHS: Readonly<Record<string, number>> = {
  'maxcall-sym-d5-S100': 2 ** 23,
  'maxcall-sym-d100-S100': 2 ** 23,
};

/** With default settings otherwise. */
export function bounded({ summary, trades, known, method: own }: StoppingProblem, name: string): Case {
  const paths = OWN_PATHS[name];
  return {
    summary,
    sizes: paths ? { paths } : {},
    float64Only: true,
    prepare: (method, options) =>
      trial(
        async () => {
          const results: RegressionResult[] = [];
          for (const trade of trades)
            results.push(await priceByRegression({ ...trade, method: { ...own, ...method }, ...options }));
          return results;
        },
        (results) => {
          const all = <Value>(values: readonly Value[]): Value | readonly Value[] =>
            values.length > 1 ? values : values[0];
          const prices = results.map(({ price }) => price);
          return {
            value: all(prices),
            ...(known && { reference: all(known), error: largestDistance(prices, known) }),
            ...Object.fromEntries(
              FIELDS.map((field) => [field, all(results.map((result) => result[field]))]),
            ),
            runtime: results[0].runtime,
          };
        },
      ),
  };
}

const BY_NETWORKS = {
  put: 'ls-put-S36-vol20-T1',
  'maxcall-d5': 'maxcall-sym-d5-S100',
  'maxcall-d100': 'maxcall-sym-d100-S100',
};

const networkProblems: Readonly<Record<string, StoppingProblem>> = Object.fromEntries(
  (['deep-stopping', 'neural-boundary'] as const).flatMap((algorithm) =>
    Object.entries(BY_NETWORKS).map(([name, id]) => [
      `${algorithm}-${name}`,
      { ...stoppingProblems[id], summary: `The ${algorithm} algorithm on ${id}`, method: { algorithm } },
    ]),
  ),
);

export const stoppingCases: Readonly<Record<string, Case>> = {
  'lsm-put': plainRegression(
    'lsm-put',
    'Longstaff-Schwartz on a put with 50 dates',
    { ...PUT, method: { features: ['S'], degree: 3, trainingPaths: 100_000 } },
    100_000,
  ),
  'lsm-maxcall': plainRegression(
    'lsm-maxcall',
    'Longstaff-Schwartz on a call on the best of 5 assets',
    { ...MAX_CALL, method: { features: ['sort(S)'], degree: 2, trainingPaths: 200_000 } },
    1_000_000,
  ),
  'lsm-pricing': pricingPass,
  ...casesOf({ ...stoppingProblems, ...fractionalProblems, ...networkProblems }, bounded),
};
