import { calibrate, calibrationProblem, roughBergomiCalibration } from '@kolmo/calibration';
import type { Calibration, CalibrationProblem } from '@kolmo/calibration';
import { learnedRoughBergomi } from '@kolmo/calibration/learned-pricer';
import type { RunOptions } from '@kolmo/kernel';
import { readChain } from '@kolmo/market/chain';
import { mean, rootMeanSquare, sobolPoints } from '@kolmo/math';
import { type Case, linspace, trial } from '../case.js';
import { marketFile } from '../market-data.js';

const market = { spot: 1, rate: 0 };
const between = (low: number, high: number, share: number): number => low + share * (high - low);
const PIECES = 4;

type Draw = Float64Array;

/** A smile across the surrogate's strikes, at a random expiry, roughness, correlation and curve. */
async function randomSmile(
  [a, b, c, d, e, ...moves]: Draw,
  effort: { paths: number; steps: number },
  options: RunOptions & { seed: number },
): Promise<{
  learned(): Promise<Float64Array>;
  simulated: Float64Array;
  runtime: { device: string; features: string };
}> {
  const expiry = (1 / 52) * 104 ** a;
  const hurst = between(0.025, 0.5, b ** 2);
  const variances = [between(0.01, 0.16, c)];
  for (const move of moves) variances.push(variances.at(-1)! * 1.5 ** (2 * move - 1));
  const eta = between(0.5, Math.min(3, 3.5 / expiry ** hurst), d);
  const x = Float64Array.of(...variances, hurst, eta, between(-0.95, 0, e));
  const model = await learnedRoughBergomi({ times: linspace(expiry / PIECES, expiry, PIECES), ...effort });
  const problemAt = (deviations: number[], volatility: number): Promise<CalibrationProblem<typeof model>> => {
    const strikes = deviations.map((z) => Math.exp(z * volatility * Math.sqrt(expiry)));
    const quotes = strikes.map((strike) => ({ strike, expiry, volatility }));
    return calibrationProblem({ model, market, quotes, ...options });
  };
  const [level] = await (await problemAt([0], 0.2)).modelVolatilities(x);
  const problem = await problemAt(linspace(-3.99, 1.99, 13), level);
  const { values, runtime } = await model.check!.pricer(problem.instruments, options)(x, false);
  return { learned: () => problem.modelVolatilities(x), simulated: values, runtime: runtime! };
}

const accuracy: Case<'size' | 'paths' | 'steps'> = {
  summary:
    'Random smiles by the rough Bergomi surrogate. The value is the mean, median and largest relative error',
  sizes: { size: 48, paths: 2 ** 18, steps: 1024 },
  float64Only: true,
  async prepare({ size, ...effort }, options) {
    const dimension = 4 + PIECES;
    const draws = await sobolPoints({ count: size, dimension, seed: 2023 });
    const smiles: Awaited<ReturnType<typeof randomSmile>>[] = [];
    for (let n = 0; n < size; n++)
      smiles.push(
        await randomSmile(draws.subarray(n * dimension, (n + 1) * dimension), effort, {
          ...options,
          seed: n + 1,
        }),
      );
    return trial(
      () => Promise.all(smiles.map((smile) => smile.learned())),
      (found) => {
        const errors = smiles
          .flatMap(({ simulated }, n) =>
            Array.from(simulated, (level, i) => Math.abs(found[n][i] / level - 1)),
          )
          .sort((p, q) => p - q);
        const error = mean(errors);
        return {
          value: [error, errors[errors.length >> 1], errors.at(-1)!],
          error,
          runtime: smiles[0].runtime,
        };
      },
    );
  },
};

const TIMES = [0.05, 0.1, 0.25, 0.5, 1, 2, 5];

const spx: Case = {
  summary:
    'Rough Bergomi on the S&P 500 of 15 February 2023, by its surrogate. The value is the RMSE in points of that fit ' +
    'repriced by simulation, that of a fit by simulation, the RMS distance between the two, and the count of quotes',
  sizes: {},
  float64Only: true,
  async prepare(_, options) {
    const quotes = readChain(await marketFile('spx_implied_vol_20230215.csv'));
    const model = await learnedRoughBergomi({ times: TIMES });
    const work = (): Promise<Calibration> => calibrate({ model, quotes, check: false, ...options });
    // The same quotes, and the same paths at the end.
    const simulated = { ...roughBergomiCalibration({ times: TIMES }), refuses: model.refuses!.bind(model) };
    const problem = await calibrationProblem({ model: simulated, quotes, ...options });
    const direct = await problem.solve();
    const repriced = await problem.measure((await work()).parameters);
    const apart = rootMeanSquare(
      direct.quotes.map(({ residual }, i) => residual - repriced.quotes[i].residual),
    );
    return trial(work, ({ runtime, quotesUsed }) => ({
      value: [100 * repriced.rmseVol, 100 * direct.rmseVol, 100 * apart, quotesUsed],
      error: 100 * Math.abs(repriced.rmseVol - direct.rmseVol),
      runtime,
    }));
  },
};

export const learnedPricerCases: Readonly<Record<string, Case>> = {
  'rough-bergomi-surrogate': accuracy,
  'rough-bergomi-spx': spx,
};
