// The simulated market, a date at a time. Assets and rates are independent of each other.
import { column, defineKernel, drawUniform, formula, intParameter, parameter } from '@kolmo/kernel';
import { type Kernel, randomStream, run, type RunOptions, seedParameters } from '@kolmo/kernel';
import { refuse } from '@kolmo/kernel/errors';
import { quote } from '@kolmo/kernel/messages';
import { discountFactor, resolveMarket } from '@kolmo/market';
import { pathsByDate, processOf, type States } from '@kolmo/sde/engine';
import type { Checked } from './request.js';
import type { Moment } from './types.js';

export type Snapshot = Omit<Moment, 'value'>;

/** Where each kind's families of random streams begin, clear of the pricers' and of each other's. */
const FAMILIES = { assets: 1 << 28, rates: 2 << 28, extremes: 3 << 28 };

let extremeKernel: Kernel | undefined;

/** A Brownian bridge of variance w that moves by d rises sqrt(d² - 2w ln U) / 2 above the middle of its ends. */
function extremeFormulas(): Kernel {
  const [u] = drawUniform(randomStream({ stream: intParameter('family'), substream: intParameter('watch') }));
  const [before, after, best] = ['before', 'after', 'best'].map((name) => column(name));
  const scope = { u, before, after, best, w: parameter('variance'), side: parameter('side') };
  const reached = formula(
    'sqrt(before * after) * exp(side * sqrt(log(after / before)^2 - 2 * w * log(u)) / 2)',
    scope,
  );
  return defineKernel({
    outputs: { best: formula('side * max(side * best, side * reached)', { ...scope, reached }) },
  });
}

/** Today, and then each of `times`. */
export async function* snapshots(
  { assets, correlation, rateModel, market, paths, seed }: Checked,
  times: readonly number[],
  watched: readonly string[],
  options: RunOptions,
): AsyncGenerator<Snapshot> {
  const names = Object.keys(assets);
  const walk = (
    kind: 'assets' | 'rates',
    process: Parameters<typeof processOf>[0],
  ): AsyncGenerator<States, void> =>
    pathsByDate(processOf(process), { times, paths, seed, firstFamily: FAMILIES[kind] }, options);
  const assetPaths =
    names.length > 0 &&
    walk('assets', {
      model: { type: 'black-scholes', volatility: names.map((name) => assets[name].volatility), correlation },
      market: resolveMarket({
        ...market,
        spot: names.map(() => 1),
        dividendYield: names.map((name) => assets[name].dividendYield ?? 0),
      }),
    });
  const ratePaths = rateModel && walk('rates', { model: rateModel, market });
  const watches = watched.flatMap((asset) => [1, -1].map((side) => ({ asset, side })));
  let extremes = watches.map((): Float64Array => new Float64Array(paths).fill(1));
  let before: Snapshot | undefined;

  for (const [date, time] of [0, ...times].entries()) {
    const prices = assetPaths && (await assetPaths.next()).value!.S;
    const rates = (await ratePaths?.next())?.value ?? {
      discount: new Float64Array(paths).fill(discountFactor(market, time)),
    };
    const columns = new Map<string, Float64Array>();
    const growth = (asset: string): Float64Array => {
      const place = names.indexOf(asset);
      if (!prices || place < 0) refuse('assets', `must have an entry for ${quote(asset)}`);
      if (!columns.has(asset))
        columns.set(
          asset,
          new Float64Array(paths).map((_, path) => prices[path * names.length + place]),
        );
      return columns.get(asset)!;
    };
    if (before) {
      const { growth: growthBefore, time: start } = before;
      const moved = watches.map(async ({ asset, side }, watch) => {
        const moves = { before: growthBefore(asset), after: growth(asset), best: extremes[watch] };
        const variance = assets[asset].volatility ** 2 * (time - start);
        const parameters = {
          ...seedParameters(seed),
          family: FAMILIES.extremes + date,
          watch,
          variance,
          side,
        };
        const call = { rows: paths, columns: moves, parameters };
        return (await run((extremeKernel ??= extremeFormulas()), call, options)).outputs.best;
      });
      extremes = await Promise.all(moved);
    }
    const extreme = (asset: string, side: number): Float64Array =>
      extremes[watches.findIndex((watch) => watch.asset === asset && watch.side === side)] ??
      refuse('watches', `must list ${quote(asset)}, and its direction must be 1 or -1`);
    yield (before = { time, paths, options, growth, extreme, rates });
  }
}
