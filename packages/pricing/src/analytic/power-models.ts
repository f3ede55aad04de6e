// European prices and Greeks for the models whose diffusion is a power beta of the price: Bachelier, CEV and
// SABR. With F(t) the market's forward, the forward to expiry T follows the same model without drift on the clock
//   ∫ (F(T) / F(t))^(2 - 2 beta) dt.
import { defineKernel, derivative, div, forwardDerivatives, mul, parameter, runSync } from '@kolmo/kernel';
import { runtimeOf, sqrt } from '@kolmo/kernel';
import type { Expr, Kernel, Runtime } from '@kolmo/kernel';
import { discountFactor, dividendYieldOf, forward, instantaneousForward, spotOf } from '@kolmo/market';
import type { Market, Right } from '@kolmo/market';
import { gaussLegendre } from '@kolmo/math';
import type { BachelierModel, CevModel, SabrModel } from '@kolmo/sde';
import { mapValues, structureCache } from '@kolmo/sde/engine';
import type { Greeks } from '../greeks/names.js';
import { signOf } from '../products/terms.js';
import { cevValue } from './cev.js';
import { bachelierSensitivities, blackFormula } from './formulas.js';
import { sabrFormula, type SabrInputs, sabrVolatility } from './sabr.js';

export type PowerModel = BachelierModel | CevModel | SabrModel;

interface Option {
  readonly right: Right;
  readonly strike: number;
  readonly expiry: number;
  /** Makes it a digital, in Bachelier's model only. */
  readonly cash?: number | undefined;
}

type OnForward = Option & Readonly<Record<'forward' | 'clock', number>>;

/** An undiscounted value with its derivatives, each with the other inputs held. */
interface Valuation extends Readonly<Record<'value' | 'dF' | 'dFF' | 'dClock' | 'dExpiry', number>> {
  readonly parameters: Record<string, number>;
  readonly notes?: readonly string[];
}

const kernels = /* @__PURE__ */ structureCache<Kernel<string>>();

function evaluate(
  key: string,
  formulas: (inputs: Record<string, Expr>) => Record<string, Expr>,
  parameters: Record<string, number>,
): Record<string, number> {
  const inputs = Object.fromEntries(Object.keys(parameters).map((name) => [name, parameter(name)]));
  const kernel = kernels(key, () => defineKernel({ outputs: formulas(inputs) }));
  const { outputs } = runSync(kernel, { rows: 1, parameters }, { device: 'js' });
  return mapValues(outputs, ([x]) => x);
}

function bachelier({ volatility }: BachelierModel, option: OnForward): Valuation {
  const { right, forward, strike, clock, cash } = option;
  const isDigital = cash !== undefined;
  const found = evaluate(
    `bachelier ${isDigital}`,
    ({ sign, forward, strike, deviation }) =>
      bachelierSensitivities({ sign, forward, strike, deviation }, isDigital),
    { sign: signOf(right), forward, strike, deviation: volatility * Math.sqrt(clock) },
  );
  const [value, dF, dFF, ds] = [found.value, found.dF, found.dFF, found.ds].map((x) => x * (cash ?? 1));
  const parameters = { volatility: ds * Math.sqrt(clock) };
  return { value, dF, dFF, dClock: (volatility ** 2 * dFF) / 2, dExpiry: 0, parameters };
}

/** A one-sided difference of fourth order. */
const DIFFERENCE = [-25 / 12, 4, -3, 4 / 3, -1 / 4];

function cev({ volatility, beta }: CevModel, option: OnForward, greeks: boolean): Valuation {
  const terms = { ...option, beta, variance: volatility ** 2 * option.clock };
  const found = cevValue(terms);
  const dVariance = (option.forward ** (2 * beta) * found.dFF) / 2;
  const h = beta > 0.5 ? -5e-4 : 5e-4;
  const valueAt = (k: number): number => cevValue({ ...terms, beta: beta + k * h }).value;
  const parameters = {
    volatility: 2 * volatility * option.clock * dVariance,
    beta: greeks ? DIFFERENCE.reduce((total, weight, k) => total + weight * valueAt(k), 0) / h : NaN,
  };
  return { ...found, dClock: volatility ** 2 * dVariance, dExpiry: 0, parameters };
}

const SABR_SLOPES = ['forward', 'clock', 'expiry', 'alpha', 'beta', 'rho', 'nu'];

function haganSlopes(inputs: Record<string, Expr>): Record<string, Expr> {
  const { sign, forward, strike, expiry, clock } = inputs;
  const alpha = mul(inputs.alpha, sqrt(div(clock, expiry)));
  const deviation = mul(sabrFormula({ ...(inputs as SabrInputs), alpha }), sqrt(expiry));
  const by = SABR_SLOPES.map((name) => inputs[name]);
  const { value, derivatives } = forwardDerivatives(blackFormula({ sign, forward, strike, deviation }), by);
  const slopes = Object.fromEntries(SABR_SLOPES.map((name, k) => [name, derivatives[k]]));
  return { value, dFF: derivative(slopes.forward, forward), ...slopes };
}

function hagan({ type: _, ...model }: SabrModel, option: OnForward): Valuation {
  const { right, forward, strike, expiry, clock } = option;
  if (expiry === 0) {
    const payoff = cevValue({ ...option, beta: 1, variance: 0 });
    return { ...payoff, dClock: 0, dExpiry: 0, parameters: { alpha: 0, beta: 0, rho: 0, nu: 0 } };
  }
  const terms = { ...model, forward, strike, expiry };
  const { hasArbitrage } = sabrVolatility({ ...terms, alpha: model.alpha * Math.sqrt(clock / expiry) });
  const found = evaluate('hagan', haganSlopes, { ...terms, clock, sign: signOf(right) });
  const { value, dFF, forward: dF, clock: dClock, expiry: dExpiry, ...parameters } = found;
  const notes = ["Hagan's formula is an expansion for short expiries, and its error is not measured."];
  if (hasArbitrage) notes.push('It implies a negative density at this strike.');
  return { value, dF, dFF, dClock, dExpiry, parameters, notes };
}

/** The clock at expiry, and its derivatives in a parallel shift of the growth rate and in beta. */
function clockOf(
  market: Market,
  expiry: number,
  beta: number,
): Record<'clock' | 'byGrowth' | 'byBeta', number> {
  const knots = [market.rate, dividendYieldOf(market)].flatMap((curve) =>
    typeof curve === 'number' ? [] : curve.times,
  );
  const years = Array.from({ length: Math.ceil(expiry) }, (_, year) => year);
  const cuts = [...years, ...knots.filter((time) => time < expiry), expiry].toSorted((a, b) => a - b);
  const { nodes, weights } = gaussLegendre(10, 0, 1);
  const [last, power] = [forward(market, expiry), 2 - 2 * beta];
  const sums = { clock: 0, byGrowth: 0, byBeta: 0 };
  for (let piece = 1; piece < cuts.length; piece++) {
    const length = cuts[piece] - cuts[piece - 1];
    nodes.forEach((node, k) => {
      const time = cuts[piece - 1] + node * length;
      const growth = last / forward(market, time);
      const tick = weights[k] * length * growth ** power;
      sums.clock += tick;
      sums.byGrowth += tick * power * (expiry - time);
      sums.byBeta -= tick * 2 * Math.log(growth);
    });
  }
  return sums;
}

export function powerModelPrice(
  model: PowerModel,
  market: Market,
  option: Option,
  greeks: boolean,
): { price: number; greeks?: Greeks; notes: readonly string[]; runtime: Runtime } {
  const { expiry } = option;
  const beta = model.type === 'bachelier' ? 0 : model.beta;
  const { clock, byGrowth, byBeta } = clockOf(market, expiry, beta);
  const [F, discount, spot] = [forward(market, expiry), discountFactor(market, expiry), spotOf(market)];
  const terms = { ...option, forward: F, clock };
  const found =
    model.type === 'sabr'
      ? hagan(model, terms)
      : model.type === 'cev'
        ? cev(model, terms, greeks)
        : bachelier(model, terms);
  const [price, runtime] = [discount * found.value, runtimeOf({ device: 'js' })];
  const notes = found.notes ?? [];
  if (!greeks) return { price, notes, runtime };

  const [exposure, dClock] = [discount * F * found.dF, discount * found.dClock];
  const [rate, payout] = [market.rate, dividendYieldOf(market)].map((curve) =>
    instantaneousForward(curve, expiry, 'before'),
  );
  const parameters = Object.fromEntries(
    Object.entries(found.parameters).map(([name, x]) => [
      name,
      discount * x + (name === 'beta' ? dClock * byBeta : 0),
    ]),
  );
  const clockSpeed = 1 + (2 - 2 * beta) * (rate - payout) * clock;
  const dGrowth = expiry * exposure + dClock * byGrowth;
  return {
    price,
    greeks: {
      delta: exposure / spot,
      gamma: discount * found.dFF * (F / spot) ** 2,
      vega: parameters.volatility ?? parameters.alpha,
      theta: rate * price - (rate - payout) * exposure - dClock * clockSpeed - discount * found.dExpiry,
      rho: dGrowth - expiry * price,
      dividendYield: -dGrowth,
      parameters,
    },
    notes,
    runtime,
  };
}
