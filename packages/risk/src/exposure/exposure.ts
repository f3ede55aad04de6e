import { runtimeOf, chooseDevice } from '@kolmo/kernel';
import { refuse } from '@kolmo/kernel/errors';
import { checkSettings } from '@kolmo/kernel/settings';
import { LIMITS } from '@kolmo/sde';
import { Tail } from '../measure/figures.js';
import type { CallOptions } from '../revalue/pricers.js';
import { snapshots } from './markets.js';
import { NettedTrades } from './netted.js';
import { ascending, periodsOf } from './periods.js';
import { Losses, Profile, type Side } from './profile.js';
import { checkExposure, isPathTrade } from './request.js';
import type { Adjustment, ExposureRequest, ExposureResult } from './types.js';

export interface ExposureOptions extends CallOptions {
  readonly onProgress?: ((fraction: number) => void) | undefined;
}

const OPTIONS = ['device', 'threads', 'executor', 'signal', 'concurrency', 'onProgress'];
/** Operations for one trade on one path and date, shared among the several kernels that a device must build. */
const VALUATION_WORK = 20;

function totalsOf(profiles: readonly Profile[], paths: number): Partial<Record<Side, Adjustment>> {
  const sides = Object.keys(profiles[0].losses) as Side[];
  const totalOn = (side: Side): Losses =>
    profiles.reduce((sum, { losses }) => sum.include(losses[side]!), new Losses(paths));
  return Object.fromEntries(sides.map((side) => [side, totalOn(side).adjustment]));
}

/** Each counterparty's exposure profile and CVA, on risk-neutral paths. Memory does not grow with the dates. */
export async function exposure(
  request: ExposureRequest,
  options: ExposureOptions = {},
): Promise<ExposureResult> {
  checkSettings("exposure's second argument", options, OPTIONS);
  const checked = checkExposure(request);
  const { sets, times, confidence, paths, seed, standInTolerance } = checked;
  const followed = request.trades.filter(isPathTrade);
  // Each netting set has its own periods, or a short one's few would depend on the longest trade of any other.
  const schedules = sets.map(({ held }) => {
    const maturities = held.map(({ maturity }) => maturity);
    const payments = held.flatMap(({ trade }) => (isPathTrade(trade) && trade.paymentTimes) || []);
    return {
      maturity: maturities.reduce((latest, time) => Math.max(latest, time)),
      periodAt: new Map(periodsOf(maturities, payments).map((period) => [period.middle, period])),
    };
  });
  const asked = new Set([0, ...(times ?? [])]);
  const valued = new Set([...asked, ...schedules.flatMap(({ periodAt }) => [...periodAt.keys()])]);
  const dates = ascending([...valued, ...followed.flatMap(({ fixingTimes = [] }) => fixingTimes)]).filter(
    (time) => time > 0,
  );
  if (dates.length > LIMITS.steps)
    refuse('trades', `must have at most ${LIMITS.steps} dates to fix or value on, got ${dates.length}`);
  if (dates.length === 0) refuse('trades', 'must have one that ends after today');

  const { onProgress, ...given } = options;
  const valuations = sets.reduce(
    (sum, { held }, k) => sum + held.length * (asked.size + schedules[k].periodAt.size),
    0,
  );
  const device = chooseDevice(given, VALUATION_WORK * paths * valuations);
  const { concurrency: _, ...runOptions } = { ...given, device };
  const tail = new Tail(paths, confidence);
  const settings = { ...given, device, paths, standInTolerance, assets: Object.keys(checked.assets) };
  const books = sets.map((set, k) => ({
    name: set.name,
    ...schedules[k],
    trades: new NettedTrades(set, settings),
    profile: new Profile(tail, { cva: set.loss, dva: checked.ownLoss }),
  }));
  const sound = (): typeof books => books.filter(({ trades }) => trades.failures.length === 0);

  const watched = [...new Set(followed.flatMap(({ watches = [] }) => watches))];
  let done = 0;
  for await (const now of snapshots(checked, dates, watched, runOptions)) {
    for (const { trades, profile, periodAt } of sound()) {
      await trades.fix(now);
      if (asked.has(now.time) || periodAt.has(now.time))
        profile.add(now.time, await trades.value(now), now.rates.discount, periodAt.get(now.time));
    }
    if (valued.has(now.time)) onProgress?.(++done / valued.size);
  }

  const failures = books.flatMap(({ trades }) => trades.failures).sort((a, b) => a.trade - b.trade);
  const complete = failures.length === 0;
  return {
    complete,
    failures,
    ...(complete &&
      totalsOf(
        books.map(({ profile }) => profile),
        paths,
      )),
    counterparties: sound().map(({ name, profile, maturity }) => ({
      name,
      ...profile.figures(maturity, times),
    })),
    confidence,
    paths,
    seed,
    runtime: runtimeOf({ device }),
  };
}
