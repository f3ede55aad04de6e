import { calibrateHistory, calibrationProblem, type ValueSearch } from '@kolmo/calibration';
import {
  calibrateWithInverse,
  rollInverse,
  trainOptimiser,
  type Generator,
} from '@kolmo/calibration/learned';
import type { SwaptionGrid, ZeroCurve } from '@kolmo/market';
import { readCurves, readSwaptions } from '@kolmo/market/swaptions';
import { differentialEvolution, mean, nelderMead, percentile } from '@kolmo/math';
import { seededUniform } from '@kolmo/math/seeded';
import { type Case, linspace, trial } from '../case.js';
import { marketFile } from '../market-data.js';

interface Day {
  readonly date?: string | undefined;
  readonly quotes: SwaptionGrid;
  readonly market: { readonly rate: ZeroCurve };
}

const conventions = { every: '6M' };

async function sterlingDays(): Promise<Day[]> {
  const read = (name: string): Promise<Uint8Array> =>
    marketFile(`gbp_swaptions_hernandez/${name}_gbp_20130101_20150701.csv`);
  const curveOn = readCurves(await read('libor_6m'));
  return readSwaptions(await read('swaption'), { quoting: 'lognormal' }).days.map((quotes) => ({
    date: quotes.date,
    quotes,
    market: { rate: { ...curveOn(quotes.date).curve, interpolation: 'monotone-cubic' } },
  }));
}

/** The mean and the largest distance between two runs of daily errors, in volatility points. */
function gaps(found: readonly number[], wanted: readonly number[]): { mean: number; worst: number } {
  const each = found.map((error, k) => 100 * Math.abs(error - wanted[k]));
  return { mean: mean(each), worst: Math.max(...each) };
}

const inverseCase = (model: 'hull-white' | 'g2', generator: Generator): Case => ({
  summary: `A year of GBP swaptions by the learned inverse of ${model}, from ${generator} draws`,
  sizes: {},
  float64Only: true,
  async prepare(_, options) {
    const all = await sterlingDays();
    const fits = (await calibrateHistory({ model, days: all, conventions, ...options })).map(
      ({ fit }) => fit!,
    );
    const started = performance.now();
    const { days: entries, inverses } = await rollInverse({
      model,
      days: all.map((day, k) => ({ ...day, parameters: fits[k].parameters })),
      conventions,
      until: '2014-06-30',
      retrain: '2M',
      generator,
      ...options,
    });
    const trainingSeconds = (performance.now() - started) / 1e3 / inverses.length;
    const ahead = all.slice(-entries.length);
    const wanted = fits.slice(-entries.length).map(({ meanErrorVol }) => meanErrorVol);
    const stale: number[] = [];
    for (const [k, { quotes, market }] of ahead.entries()) {
      const problem = await calibrationProblem({ model, quotes, market, conventions, ...options });
      stale.push(
        (await problem.measure(Object.values(fits.at(k - entries.length - 1)!.parameters))).meanErrorVol,
      );
    }
    const spells = inverses.map((inverse) => ({
      inverse,
      days: ahead.filter((__, k) => entries[k].fit!.inverse.trainedTo === inverse.training.to),
    }));
    return trial(
      async () => {
        const found = [];
        for (const { inverse, days } of spells)
          found.push(...(await calibrateWithInverse(inverse, days, options)));
        return found.map(({ fit }) => fit!);
      },
      (found) => {
        const alone = gaps(
          found.map(({ inverse }) => inverse.meanErrorVol),
          wanted,
        );
        return {
          value: alone.mean,
          error: alone.worst,
          polished: gaps(
            found.map(({ meanErrorVol }) => meanErrorVol),
            wanted,
          ),
          yesterday: gaps(stale, wanted),
          days: found.length,
          outOfRange: found.filter(({ inverse }) => inverse.outOfRange).length,
          fullSearches: found.filter(({ inverse }) => inverse.search === 'full').length,
          evaluations: mean(found.map(({ evaluations }) => evaluations)),
          optimiserEvaluations: mean(fits.slice(-found.length).map(({ evaluations }) => evaluations)),
          trainingSeconds,
          runtime: found[0].runtime,
        };
      },
    );
  },
});

const median = (values: readonly number[]): number => percentile(values, 0.5);

const TEN_YEARS = linspace(1, 10, 10);
const PATTERN: SwaptionGrid = {
  quoting: { type: 'bachelier' },
  swaptions: [...TEN_YEARS, 15, 20].flatMap((expiry) =>
    [...TEN_YEARS, 15, 20, 25].map((tenor) => ({ expiry, tenor, volatility: 0.008 })),
  ),
};
const EVALUATIONS = 50;
/** The standard deviation of a simulated quote's relative error. */
const NOISE = 0.01;

/** G2++ with parameters from anywhere in their usual ranges, on a curve of its own, and with noisy quotes. */
async function simulatedDay(uniform: () => number, options: object): Promise<Day> {
  const [short, long, times] = [0.05 * uniform(), 0.01 + 0.04 * uniform(), linspace(1, 45, 12)];
  const market = { rate: { times, rates: times.map((time) => long + (short - long) * Math.exp(-time / 5)) } };
  const problem = await calibrationProblem({ model: 'g2', quotes: PATTERN, market, conventions, ...options });
  const exact = await problem.modelVolatilities(problem.space.fromUnit(problem.space.free.map(uniform)));
  const swaptions = PATTERN.swaptions.map((terms, i) => ({
    ...terms,
    volatility: exact[i] * (1 + NOISE * Math.sqrt(12) * (uniform() - 0.5)),
  }));
  return { quotes: { ...PATTERN, swaptions }, market };
}

const optimiserCase = (source: 'simulated' | 'GBP'): Case<'size'> => ({
  summary: `The learned optimiser's ${EVALUATIONS} evaluations on each of some unseen ${source} G2++ problems`,
  sizes: { size: 100 },
  timedPer: 'size',
  float64Only: true,
  async prepare({ size }, options) {
    const uniform = seededUniform(2);
    const real = source === 'GBP' ? await sterlingDays() : undefined;
    const shared = { model: 'g2', conventions, ...options } as const;
    const learned = await trainOptimiser({ ...shared, quotes: PATTERN, market: { rate: 0.03 } });
    const days: Day[] = [];
    for (let k = 0; k < size; k++)
      days.push(real ? real[Math.floor((k * real.length) / size)] : await simulatedDay(uniform, options));
    const problems = await Promise.all(
      days.map(({ quotes, market }) => calibrationProblem({ ...shared, quotes, market })),
    );
    const costsOf = async (search: ValueSearch): Promise<number[]> => {
      const costs = [];
      for (const [seed, problem] of problems.entries()) {
        const { x } = await search(problem.onUnitCube(), { maxEvaluations: EVALUATIONS, seed });
        costs.push(await problem.cost(problem.space.fromUnit(x)));
      }
      return costs;
    };
    const [simplex, evolution] = [await costsOf(nelderMead), await costsOf(differentialEvolution)];
    const best = await Promise.all(problems.map((problem) => problem.solve()));
    return trial(
      () => costsOf(learned),
      (costs) => ({
        value: median(costs),
        nelderMead: median(simplex),
        differentialEvolution: median(evolution),
        converged: median(best.map(({ sumOfSquares }) => sumOfSquares)),
        wins: costs.filter((cost, k) => cost < Math.min(simplex[k], evolution[k])).length,
        runtime: best[0].runtime,
      }),
    );
  },
});

export const learnedCalibrationCases: Readonly<Record<string, Case>> = {
  'inverse-hw': inverseCase('hull-white', 'normal'),
  'inverse-hw-autoencoder': inverseCase('hull-white', 'autoencoder'),
  'inverse-g2': inverseCase('g2', 'normal'),
  'inverse-g2-autoencoder': inverseCase('g2', 'autoencoder'),
  'learned-optimiser': optimiserCase('simulated'),
  'learned-optimiser-gbp': optimiserCase('GBP'),
};
