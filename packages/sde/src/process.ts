import { InputError } from '@kolmo/kernel/errors';
import { assetCount, type Market } from '@kolmo/market';
import { dependsOn } from './algebra.js';
import { dividendValues, withDividends } from './dividends.js';
import type { Dynamics } from './dynamics.js';
import { gridValues, type TimeGrid } from './grid.js';
import { LIMITS } from './limits.js';
import type { Equations } from './models/equations.js';
import { equationsOf, type Model } from './models/index.js';
import { isShortRateModel, type ShortRateModel } from './models/short-rate/models.js';
import { shortRateProcess } from './models/short-rate/process.js';
import { type Rates, ratesOf } from './rates.js';
import { MOST_JUMPS_PER_STEP, todaysIntensity } from './schemes/formula-jumps.js';
import { schemeFor, type SchemeName } from './schemes/index.js';
import { systemOf } from './system.js';

export type KernelValues = Record<string, number | ArrayLike<number>>;

/** A model in a market under a scheme: formulas for `walk`, and the numbers to run them with. */
export interface Process {
  /** Processes with one key have the same formulas, whatever their numbers. */
  readonly key: string;
  readonly model: Model | ShortRateModel;
  readonly market: Market;
  readonly equations: Pick<Equations, 'parameters' | 'state' | 'correlation'>;
  readonly scheme: SchemeName;
  readonly dynamics: Dynamics<unknown>;
  readonly rates: Rates;
  /** How many numbers the model's states hold. */
  readonly width: number;
  /** One step per date has no bias, so a walk takes no more. */
  readonly exact: boolean;
  /** Nor has the bridge between dates, so continuous monitoring needs no more either. */
  readonly exactBridge: boolean;
  /** The price has a Brownian part, so its chance of touching a level between dates is smooth. */
  readonly diffuses: boolean;
  /** The power of the step in the bias, for a scheme that gains from extrapolation. */
  readonly weakOrder?: number | undefined;
  /** The fewest steps at which the scheme's bias can be expected to fall steadily with more. */
  coarsestSteps(horizon: number): number;
  values(grid: TimeGrid): KernelValues;
}

export interface ProcessOptions {
  readonly model: Model | ShortRateModel;
  readonly market: Market;
  readonly scheme?: SchemeName | undefined;
  /** Prepares a correlation matrix for reverse derivatives, at a cost in every step. */
  readonly correlationDerivatives?: boolean;
  /** The most dates that a grid will have, if known. A model with a memory then needs less of it. */
  readonly dates?: number | undefined;
  /** Under a short-rate model, the terms of zero-coupon bonds to price on every date. */
  readonly bonds?: readonly number[] | undefined;
}

/** Their returns depend on the rates only through their integral. */
const LEVY_MODELS: readonly string[] = ['black-scholes', 'merton', 'variance-gamma'];
const COARSEST_STEPS = { total: 8, perYear: 4 };

/** The model and market must have passed their schemas. */
export function processOf(options: ProcessOptions): Process {
  const { model, market, scheme, correlationDerivatives = false } = options;
  if (isShortRateModel(model)) return shortRateProcess(model, options);
  const assets = assetCount(market);
  if (assets > LIMITS.assets) {
    const message = `market.spot must have at most ${LIMITS.assets} assets, got ${assets}.`;
    throw new InputError(message, { field: 'market.spot' });
  }
  const equations = equationsOf(model, assets);
  const system = systemOf(equations, assets, correlationDerivatives);
  const {
    name,
    dynamics,
    key,
    values,
    exactBridge = false,
    ...limits
  } = schemeFor(model, system, scheme, options.dates);
  const rates = ratesOf(market);
  const spot = assets > 1 ? market.spot : [market.spot].flat()[0];
  const usesRates = system.variables.some(
    ({ drift, diffusion }) => dependsOn(drift, system.rates) || dependsOn(diffusion, system.rates),
  );
  // An average forward rate stands for a curve only where the rate enters linearly.
  const exact = dynamics.exact && (rates.flat || !usesRates || LEVY_MODELS.includes(model.type));
  const longestStep = limits.longestStep ?? MOST_JUMPS_PER_STEP / todaysIntensity(system, spot);
  const perYear = Math.max(COARSEST_STEPS.perYear, 2 / longestStep, 'kappa' in model ? model.kappa : 0);
  return {
    key: `${model.type} ${name} ${key} ${exact} ${!!market.dividends} ${rates.key} ${system.key}`,
    model,
    market,
    equations,
    scheme: name,
    dynamics: market.dividends ? withDividends(dynamics, model, assets) : dynamics,
    rates,
    width: system.variables.reduce((total, { symbol }) => total + (symbol.length || 1), 0),
    exact,
    exactBridge: exact && exactBridge && rates.flat,
    diffuses:
      model.type !== 'variance-gamma' &&
      system.asset.firstFactor !== undefined &&
      equations.parameters?.volatility !== 0,
    weakOrder: limits.weakOrder,
    coarsestSteps: (horizon) => Math.max(COARSEST_STEPS.total, Math.ceil(perYear * horizon)),
    values: (grid) => ({
      spot,
      ...system.values,
      ...values?.(grid),
      ...rates.values(grid),
      ...dividendValues(market, grid),
      ...gridValues(grid, longestStep),
    }),
  };
}
