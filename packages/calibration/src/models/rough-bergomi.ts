// Rough Bergomi, by direct simulation: a rough one for the search, and a fine one to check and correct it.
import { validate } from '@kolmo/market';
import type { RoughBergomiModel } from '@kolmo/sde';
import { timesSchema } from '@kolmo/sde/engine';
import * as z from 'zod';
import type { Check, OptionModel, ParameterRange, Smiles } from '../model.js';
import { builderOf } from './build.js';
import { type Effort, simulatedSmiles } from './simulated-smiles.js';
import { centralQuote, centralVolatility, slicesOf } from './smiles.js';

export interface RoughBergomiSettings {
  /**
   * Fits `variance1`, `variance2` and so on, each up to one of these times, or with `flat` one `forwardVariance`.
   * By default the times are some of the quotes' expiries.
   */
  readonly times?: readonly number[] | 'flat' | undefined;
  /** Of the fine simulation. Default 65,536. */
  readonly paths?: number | undefined;
  /** It takes at least this many steps to each expiry. Default 128. */
  readonly steps?: number | undefined;
}

const settingsSchema = z.strictObject({
  times: timesSchema.max(50).optional(),
  paths: z
    .int()
    .min(1024)
    .max(2 ** 26)
    .optional(),
  steps: z.int().min(8).max(4096).optional(),
});

/** The search takes this many times fewer. */
const SAVING: Effort = { paths: 8, steps: 4 };
/** Rough simulations on other seeds, whose spread gives the noise of the fine one. */
const REPEATS = 6;
const VARIANCE: ParameterRange = { lower: 1e-4, upper: 16, scale: 0.005, usual: [0.005, 1] };

function varianceNear(smiles: Smiles, time: number): number {
  const nearest = smiles.expiry.reduce((a, b) => (Math.abs(b - time) < Math.abs(a - time) ? b : a));
  return smiles.volatility[centralQuote(smiles, nearest)] ** 2;
}

/** `x` has the variances, then hurst, eta and rho. */
export function roughBergomiAt(x: ArrayLike<number>, times: Times): RoughBergomiModel {
  const variances = Array.from(x);
  const [hurst, eta, rho] = variances.splice(-3);
  return {
    type: 'rough-bergomi',
    forwardVariance: times ? { times, variances } : variances[0],
    hurst,
    eta,
    rho,
  };
}

type RoughModel = OptionModel<string, RoughBergomiModel>;
export type Times = readonly number[] | undefined;

/** The last expiry, then again and again the latest one that is at most half as long. One expiry needs no curve. */
function timesFor(smiles: Smiles): Times {
  const expiries = slicesOf(smiles).map(({ expiry }) => expiry);
  if (expiries.length === 1) return undefined;
  const times = [expiries.at(-1)!];
  for (const expiry of expiries.toReversed()) if (expiry <= times[0] / 2) times.unshift(expiry);
  return times.length > 1 ? times : [expiries[0], times[0]];
}

/** The model with the curve that the settings ask for. Where they name none, it takes one from the quotes. */
export function withCurve<Model extends RoughModel>(
  { times }: RoughBergomiSettings,
  modelOn: (times: Times) => Model,
): Model {
  if (times) return modelOn(times === 'flat' ? undefined : times);
  return { ...modelOn(undefined), forQuotes: (smiles: Smiles) => modelOn(timesFor(smiles)) };
}

export function simulatedModel(
  times: Times,
  { paths = 2 ** 16, steps = 128 }: RoughBergomiSettings,
): RoughModel {
  const levels = times?.map((_, k) => `variance${k + 1}`) ?? ['forwardVariance'];
  const pricerWith =
    (effort: Effort): OptionModel['pricer'] =>
    (smiles, options) => {
      const simulate = simulatedSmiles(smiles, effort, options);
      return (x) => simulate(roughBergomiAt(x, times));
    };
  const roughPricer = pricerWith({ paths: Math.ceil(paths / SAVING.paths), steps: steps / SAVING.steps });
  const noise: Check<Smiles>['noise'] = async (x, smiles, { seed = 1, ...options }) => {
    const runs: Float64Array[] = [];
    for (let k = 1; k <= REPEATS; k++)
      runs.push((await roughPricer(smiles, { ...options, seed: seed + k })(x, false)).values);
    const middle = runs[0].map((_, i) => runs.reduce((total, run) => total + run[i], 0) / REPEATS);
    return runs.map((run) =>
      run.map((level, i) => (level - middle[i]) / Math.sqrt(SAVING.paths * (REPEATS - 1))),
    );
  };
  return {
    gives: 'volatility',
    parameters: {
      ...Object.fromEntries(levels.map((name) => [name, VARIANCE])),
      hurst: { lower: 0.01, upper: 0.5, scale: 0.05, expiriesNeeded: 2 },
      eta: { lower: 0.01, upper: 6, scale: 0.5, usual: [0.5, 4] },
      rho: { lower: -0.99, upper: 0, scale: 0.5 },
    },
    starts(smiles) {
      const variances = times?.map((time) => varianceNear(smiles, time)) ?? [
        centralVolatility(smiles, 0.5) ** 2,
      ];
      // The mean of the variance lies above the square of the volatility at the money.
      return [
        {
          ...Object.fromEntries(levels.map((name, k) => [name, 1.2 * variances[k]])),
          hurst: 0.12,
          eta: 1.8,
          rho: -0.7,
        },
      ];
    },
    tolerance: 1e-5,
    pricer: roughPricer,
    check: {
      gives: 'volatility',
      tolerance: 2e-3,
      corrections: 3,
      pricer: pricerWith({ paths, steps }),
      noise,
    },
    build: (parameters, field) =>
      builderOf('rough-bergomi')(
        roughBergomiAt(
          [...levels, 'hurst', 'eta', 'rho'].map((name) => parameters[name]),
          times,
        ),
        field,
      ),
  };
}

export function checkSettings({ times, ...effort }: RoughBergomiSettings): void {
  validate(settingsSchema, times === 'flat' ? effort : { times, ...effort });
}

const calibrationWith = (settings: RoughBergomiSettings): RoughModel =>
  withCurve(settings, (times) => simulatedModel(times, settings));

export const defaultRoughBergomi: RoughModel = /* @__PURE__ */ calibrationWith({});

/** Rough Bergomi with a curve of your choice, or with another effort. */
export function roughBergomiCalibration(settings: RoughBergomiSettings = {}): RoughModel {
  checkSettings(settings);
  return calibrationWith(settings);
}
