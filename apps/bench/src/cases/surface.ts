// Volatility surfaces on real chains: a fixed split of S&P 500 puts, and a sweep over many files.
import type { RunOptions, Runtime } from '@kolmo/kernel';
import type { ChainOptions, MarketInput, ZeroCurve } from '@kolmo/market';
import { loadChain } from '@kolmo/market/chain';
import { mean, rootMeanSquare } from '@kolmo/math';
import { streamPaths } from '@kolmo/sde';
import {
  fitSurface,
  type MethodName,
  type Surface,
  SURFACE_METHODS,
  surfaceArbitrage,
} from '@kolmo/volatility';
import { type Case, linspace, trial } from '../case.js';
import { CBOE, marketFile } from '../market-data.js';

const SPLIT = 'spx_2019-05-18_chataigner';
const SPOT = 2859.53;
const FIRST_WEEKS = 0.1;

type Put = { readonly right: 'put' } & Readonly<
  Record<
    'strike' | 'expiry' | 'price' | 'bid' | 'ask' | 'quotedVolatility' | 'dividendFactor' | 'discount',
    number
  >
>;

/** The columns are told by position, since their names repeat. */
async function putsOf(name: string): Promise<Put[]> {
  const lines = new TextDecoder()
    .decode(await marketFile(`${SPLIT}/${name}`))
    .trim()
    .split('\n');
  return lines.slice(1).map((line) => {
    const cells = line.split(',').map(Number);
    const [strike, expiry, price] = cells;
    const [dividendFactor, quotedVolatility, bid, ask] = [cells[9], cells[12], cells[17], cells[18]];
    return {
      right: 'put' as const,
      strike,
      expiry,
      price,
      bid,
      ask,
      quotedVolatility,
      dividendFactor,
      discount: (cells[8] / strike) * dividendFactor,
    };
  });
}

const expiriesOf = (puts: readonly Put[]): number[] =>
  [...new Set(puts.map(({ expiry }) => expiry))].sort((a, b) => a - b);

function marketOf(puts: readonly Put[]): MarketInput {
  const times = expiriesOf(puts);
  const curve = (factor: 'discount' | 'dividendFactor'): ZeroCurve => ({
    times,
    rates: times.map((time) => -Math.log(puts.find(({ expiry }) => expiry === time)![factor]) / time),
  });
  return { spot: SPOT, rate: curve('discount'), dividendYield: curve('dividendFactor') };
}

const priceError = (surface: Surface, puts: readonly Put[]): number =>
  rootMeanSquare(puts.map((put) => surface.price(put) - put.price));

/** The puts' prices from Euler paths of the local-volatility model, with the forward as a control variate. */
async function repricing(
  surface: Surface,
  puts: readonly Put[],
  paths: number,
  steps: number,
  options: RunOptions,
): Promise<{ repricingError: number; runtime: Runtime }> {
  const expiries = expiriesOf(puts);
  // Local volatility is steepest in the first weeks, so those get a third as many steps again.
  const times = [...new Set([...linspace(0, FIRST_WEEKS, Math.ceil(steps / 3)).slice(1), ...expiries])].sort(
    (a, b) => a - b,
  );
  const model = surface.toModel({ fillGaps: true });
  const prices = expiries.map(() => new Float64Array(paths));
  let runtime!: Runtime;
  for await (const block of streamPaths({ model, market: surface.market, times, paths, steps, ...options })) {
    runtime = block.runtime;
    expiries.forEach((expiry, at) => {
      const date = times.indexOf(expiry);
      for (let path = 0; path < block.paths; path++)
        prices[at][block.firstPath + path] = block.values.S[path * times.length + date];
    });
  }
  const byExpiry = expiries.flatMap((time, at) => {
    const ends = prices[at].sort();
    const average = mean(ends);
    const variance = mean(ends.map((end) => (end - average) ** 2));
    return puts
      .filter(({ expiry }) => expiry === time)
      .map(({ strike, price, discount }) => {
        let [payoff, covariance] = [0, 0];
        for (let path = 0; ends[path] < strike; path++) {
          payoff += (strike - ends[path]) / paths;
          covariance += ((strike - ends[path]) * (ends[path] - average)) / paths;
        }
        return discount * (payoff - (covariance / variance) * (average - surface.forward(time))) - price;
      });
  });
  return { repricingError: rootMeanSquare(byExpiry), runtime };
}

const split = (method: MethodName): Case<'paths' | 'steps'> => ({
  summary: `A ${method} surface on 1,720 S&P 500 puts. The errors are RMSEs on 1,755 others`,
  sizes: { paths: 400_000, steps: 1500 },
  async prepare({ paths, steps }, options) {
    const [training, test] = [await putsOf('trainingDataSet.csv'), await putsOf('testingDataSet.csv')];
    const request = { method, market: marketOf(training), device: options.device, threads: options.threads };
    const expiries = expiriesOf(training);
    const isWithheld = ({ expiry }: Put): boolean => expiries.indexOf(expiry) % 3 === 2;
    return trial(
      () => fitSurface({ ...request, quotes: training }),
      async ({ surface, rmseVol }) => {
        const { repricingError, runtime } = await repricing(surface, test, paths, steps, options);
        const sparse = await fitSurface({ ...request, quotes: training.filter((put) => !isWithheld(put)) });
        const figures = {
          repricingError,
          volatilityError: rootMeanSquare(
            test.map((put) => (surface.impliedVolatility(put) || 0) - put.quotedVolatility),
          ),
          insideSpread: mean(
            test.map((put) => Number(surface.price(put) >= put.bid && surface.price(put) <= put.ask)),
          ),
          withheldError: priceError(sparse.surface, test.filter(isWithheld)),
          arbitrageViolations: surfaceArbitrage(surface).count,
        };
        return { value: rmseVol, error: priceError(surface, test), ...figures, runtime };
      },
    );
  },
});

const CHAINS: readonly (readonly [string, ChainOptions])[] = [
  [CBOE, {}],
  ['cboe_spx_2011-01-24.csv', {}],
  ['deribit_btc_2021-02-11.csv', {}],
  ['spx_implied_vol_20230215.csv', {}],
  [`${SPLIT}/quotedata_sheet.csv`, {}],
  [`${SPLIT}/trainingDataSet.csv`, { spot: SPOT, rate: 0.023 }],
  [`${SPLIT}/testingDataSet.csv`, { spot: SPOT, rate: 0.023 }],
  ['spxw_panel_2018-01_2018-02.csv', { date: '2018-02-05', rate: 0.015 }],
  ['yfinance_spx_2026-03-13.csv', { spot: 6632.19, rate: 0.037, dividendYield: 0.012 }],
  ['spx_semicolon_decimal_comma.csv', { spot: 4520, rate: 0, dividendYield: 0.013, right: 'call' }],
  ['dax_2002-07-05_sepp/vols.csv', { spot: 4468.17, rate: 0.0357, dividendYield: 0 }],
];

/** Arbitrages, and local volatilities that are not finite and positive, from a day to ten years and far past the quotes. */
function faultsOf(surface: Surface): number {
  const strikes = Array.from({ length: 201 }, (_, j) => surface.market.spot * Math.exp((j - 100) / 25));
  const { localVolatility } = surface.table({ strikes, expiries: [0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10] });
  return (
    surfaceArbitrage(surface).count +
    localVolatility.filter((value) => !(value > 0 && value < Infinity)).length
  );
}

const sweep = (summary: string, files: typeof CHAINS): Case => ({
  summary: `${summary}. The values are volatility RMSEs, and the error counts arbitrages`,
  sizes: {},
  isPlainJavaScript: true,
  async prepare() {
    const chains = await Promise.all(
      files.map(async ([name, options]) => loadChain(await marketFile(name), options)),
    );
    return trial(
      () => Promise.all(chains.map((quotes) => fitSurface({ quotes }))),
      (fits) => ({
        value: fits.map(({ rmseVol }) => rmseVol),
        error: fits.reduce((total, { surface }) => total + faultsOf(surface), 0),
        runtime: { device: 'js', features: 'none' },
      }),
    );
  },
});

export const surfaceCases: Readonly<Record<string, Case>> = {
  ...Object.fromEntries(
    SURFACE_METHODS.map((method, at) => [at === 0 ? 'surface-spx' : `surface-spx-${method}`, split(method)]),
  ),
  'surface-cboe': sweep('The default surface on a CBOE download of 9,835 rows', CHAINS.slice(0, 1)),
  'surface-chains': sweep('The default surface on 11 real chains', CHAINS),
};
