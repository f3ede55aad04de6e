// Smiles by simulation, on the same random numbers for every set of parameters, so that they move smoothly. Given
// the path of its volatility the price is lognormal, so each path contributes Black's formula and not a payoff.
import {
  broadcast,
  defineKernel,
  gather,
  ge,
  mul,
  parameter,
  run,
  scatter,
  seedParameters,
} from '@kolmo/kernel';
import { select, sqrt, square, toInt, type Kernel } from '@kolmo/kernel';
import { blackFormula } from '@kolmo/pricing';
import type { RoughBergomiModel } from '@kolmo/sde';
import { type Process, processOf, structureCache, walk } from '@kolmo/sde/engine';
import type { ModelValues, PricerOptions, Smiles } from '../model.js';
import { blackConverter } from '../quotes/converter.js';
import { smileNodes } from './smile-nodes.js';

export interface Effort {
  readonly paths: number;
  /** No step before an expiry is longer than that expiry over this. */
  readonly steps: number;
}

export type Sums = 'value' | 'product' | 'forward' | 'forwardSquare';

function smileKernel(process: Process, dates: number, nodes: number): Kernel<never, Sums> {
  const { state } = walk(process, {
    start: () => ({ forward: broadcast(0, dates), deviation: broadcast(0, dates) }),
    observe: ({ forward, deviation }, { gaussian }, { index }) => ({
      forward: scatter(forward, index, gaussian!.forward),
      deviation: scatter(deviation, index, sqrt(gaussian!.variance)),
    }),
  });
  const [date, strike] = [toInt(parameter('date', nodes)), parameter('strike', nodes)];
  const forward = gather(state.forward, date);
  const sign = select(ge(strike, 1), 1, -1);
  const value = blackFormula({ sign, forward, strike, deviation: gather(state.deviation, date) });
  return defineKernel({
    sums: {
      value,
      product: mul(value, forward),
      forward: state.forward,
      forwardSquare: square(state.forward),
    },
  });
}

const kernels = /* @__PURE__ */ structureCache<ReturnType<typeof smileKernel>>();

/** The forward, whose mean is 1, is the control. Its correction is applied as a factor, to keep values positive. */
export function controlled(
  sums: Record<Sums, Float64Array>,
  date: Float64Array,
  paths: number,
): Float64Array {
  return sums.value.map((total, n) => {
    const [value, forward] = [total / paths, sums.forward[date[n]] / paths];
    const variance = sums.forwardSquare[date[n]] / paths - forward ** 2;
    if (!(value > 0 && variance > 1e-14)) return value;
    const slope = (sums.product[n] / paths - value * forward) / variance;
    return value * Math.exp((slope * (1 - forward)) / value);
  });
}

/** The Black volatility of each quote. */
export function simulatedSmiles(
  smiles: Smiles,
  { paths, steps }: Effort,
  { seed = 1, ...options }: PricerOptions,
): (model: RoughBergomiModel) => Promise<ModelValues> {
  const { dates, date, logStrike, interpolate } = smileNodes(smiles);
  const grid = { dates, steps: dates.map((time, k) => Math.ceil(steps * (1 - (dates[k - 1] ?? 0) / time))) };
  const shared = { date, strike: logStrike.map(Math.exp), ...seedParameters(seed) };
  const convert = blackConverter({ expiry: date.map((k) => dates[k]), logStrike }, options);
  return async (model) => {
    const process = processOf({ model, market: { spot: 1, rate: 0 } });
    const kernel = kernels(`${process.key} ${dates.length} ${date.length}`, () =>
      smileKernel(process, dates.length, date.length),
    );
    const { sums, runtime } = await run(
      kernel,
      { rows: paths, parameters: { ...process.values(grid), ...shared } },
      options,
    );
    const { outputs } = await convert('volatility', controlled(sums, date, paths));
    return { values: interpolate(outputs.result), runtime };
  };
}
