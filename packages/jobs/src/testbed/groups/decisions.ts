// Stopping and switching: the estimate is what the learned policy earns on fresh paths.
import { ALGORITHMS, priceByRegression, solveSwitching, type SolveSettings } from '@kolmo/stopping';
import type { Contender, Group, Problem, Sizes } from '../problem.js';
import { fractionalProblems } from '../problems/fractional.js';
import { type StoppingProblem, stoppingProblems } from '../problems/stopping.js';
import { controlProblems, type ControlProblem, switchingTrades } from '../problems/switching.js';

const sizes = { trainingSize: 4000, testSize: 50_000 };

function settingsOf({ learner, method }: Contender, { trainingSize, testSize }: Sizes): SolveSettings {
  const algorithm = ALGORITHMS.find((name) => name === method);
  const shared = { trainingPaths: trainingSize, paths: testSize, upperBound: false };
  return { ...shared, ...(learner && { learner }), ...(algorithm && { algorithm }) };
}

/** A problem of several trades has a row for each: `id/1`, `id/2` and so on. */
const priced = (table: Readonly<Record<string, StoppingProblem>>): Problem[] =>
  Object.entries(table).flatMap(([id, { summary, source, trades, known, method: own }]) =>
    trades.map((trade, k) => ({
      id: trades.length > 1 ? `${id}/${k + 1}` : id,
      summary,
      source,
      async attempt(contender, given, seed, options) {
        const method = { ...(contender.learner ? {} : own), ...settingsOf(contender, given) };
        const { price, standardError, runtime } = await priceByRegression({
          ...trade,
          method,
          seed,
          ...options,
        });
        return { reference: known?.[k], estimate: price, standardError, runtime };
      },
    })),
  );

const controlled = ([id, { control, known, ...described }]: [string, ControlProblem]): Problem => ({
  id,
  ...described,
  async attempt(contender, given, seed, options) {
    const request = { ...control, method: settingsOf(contender, given) };
    const { value, standardError, runtime } = await solveSwitching(request, { seed, ...options });
    return { reference: known, estimate: value, standardError, runtime };
  },
});

export const stopping: Group = {
  name: 'stopping',
  methods: ALGORITHMS,
  sizes,
  core: [
    'mlosp-M1',
    'mlosp-M3',
    'maxcall-sym-d2-S100',
    'maxcall-sym-d5-S100',
    'geoput-rho02-d10',
    'heston-bermudan-M10/3',
  ],
  problems: priced({ ...stoppingProblems, ...fractionalProblems }),
};

export const switching: Group = {
  name: 'switching',
  methods: ALGORITHMS,
  sizes,
  core: ['swing-carmona-touzi/2', 'impulse-forest'],
  problems: [...priced(switchingTrades), ...Object.entries(controlProblems).map(controlled)],
};
