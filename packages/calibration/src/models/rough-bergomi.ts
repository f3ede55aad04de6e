// Rough Bergomi, by direct simulation: a rough one for the search, and a fine one to check and correct it.
import { validate } from '@kolmo/market';
import type { RoughBergomiModel } from '@kolmo/sde';
import { timesSchema } from '@kolmo/sde/engine';
import * as z from 'zod';
import type { OptionModel, ParameterRange, Smiles } from '../model.js';
import { builderOf } from './build.js';
import { type Effort, simulatedSmiles } from './simulated-smiles.js';
import { centralQuote, centralVolatility } from './smiles.js';

export interface RoughBergomiSettings {
  /** Fits `variance1`, `variance2` and so on, each up to one of these times, in place of one `forwardVariance`. */
  readonly times?: readonly number[] | undefined;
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
const VARIANCE: ParameterRange = { lower: 1e-4, upper: 16, scale: 0.005, usual: [0.005, 1] };

function varianceNear(smiles: Smiles, time: number): number {
  const nearest = smiles.expiry.reduce((a, b) => (Math.abs(b - time) < Math.abs(a - time) ? b : a));
  return smiles.volatility[centralQuote(smiles, nearest)] ** 2;
}

/** `x` has the variances, then hurst, eta and rho. */
export function roughBergomiAt(
  x: ArrayLike<number>,
  times: readonly number[] | undefined,
): RoughBergomiModel {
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

function modelWith({
  times,
  paths = 2 ** 16,
  steps = 128,
}: RoughBergomiSettings): OptionModel<string, RoughBergomiModel> {
  const levels = times?.map((_, k) => `variance${k + 1}`) ?? ['forwardVariance'];
  const pricerWith =
    (effort: Effort): OptionModel['pricer'] =>
    (smiles, options) => {
      const simulate = simulatedSmiles(smiles, effort, options);
      return (x) => simulate(roughBergomiAt(x, times));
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
    pricer: pricerWith({ paths: Math.ceil(paths / SAVING.paths), steps: steps / SAVING.steps }),
    check: { gives: 'volatility', tolerance: 2e-3, corrections: 3, pricer: pricerWith({ paths, steps }) },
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

export const flatRoughBergomi = /* @__PURE__ */ modelWith({}) as OptionModel<
  'forwardVariance' | 'hurst' | 'eta' | 'rho',
  RoughBergomiModel
>;

/** Rough Bergomi with a curve of forward variances, or with another effort. */
export const roughBergomiCalibration = (
  settings: RoughBergomiSettings = {},
): OptionModel<string, RoughBergomiModel> => modelWith(validate(settingsSchema, settings));
