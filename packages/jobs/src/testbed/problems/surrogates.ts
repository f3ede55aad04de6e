// Pricers to learn. Each is exact, or far more accurate than any fit.
import type { RunOptions } from '@kolmo/kernel';
import { americanPrices, closedFormPrices, hestonPrices } from '@kolmo/pricing';
import type { Columns } from '@kolmo/surrogates';
import type { Described } from '../problem.js';

export interface SurrogateProblem<Name extends string = string> extends Described {
  readonly domain: Readonly<Record<Name, readonly [low: number, high: number]>>;
  prices(inputs: Columns<Name>, options?: RunOptions): Promise<Float64Array>;
}

type Vanilla = 'spot' | 'expiry' | 'volatility' | 'rate' | 'dividendYield';
type Heston = 'strike' | 'expiry' | 'v0' | 'theta' | 'kappa' | 'volOfVol' | 'rho';

export const blackScholesCalls: SurrogateProblem<Vanilla> = {
  summary: 'Black-Scholes calls in five inputs',
  source: 'The closed form',
  domain: {
    spot: [70, 130],
    expiry: [0.1, 2],
    volatility: [0.1, 0.5],
    rate: [0, 0.08],
    dividendYield: [0, 0.05],
  },
  prices: async (inputs, options) =>
    (await closedFormPrices({ ...inputs, right: 'call', strike: 100 }, options)).price,
};

const americanPuts: SurrogateProblem<Vanilla> = {
  summary: 'American puts in the same five inputs, with a kink at the exercise boundary',
  source: "The exercise boundary's integral equation",
  domain: blackScholesCalls.domain,
  prices: async (inputs, options) =>
    (await americanPrices({ ...inputs, right: 'put', strike: 100 }, options)).price,
};

export const hestonCalls: SurrogateProblem<Heston> = {
  summary: 'Heston calls in seven inputs, at a spot of 1 and zero rates',
  source: 'Fourier inversion',
  domain: {
    strike: [0.7, 1.3],
    expiry: [0.25, 2],
    v0: [0.02, 0.16],
    theta: [0.02, 0.16],
    kappa: [0.5, 5],
    volOfVol: [0.1, 1],
    rho: [-0.9, 0],
  },
  prices: async (inputs, options) =>
    (await hestonPrices({ right: 'call', spot: 1, rate: 0, ...inputs }, options)).price,
};

export const surrogateProblems: Readonly<Record<string, SurrogateProblem>> = {
  'black-scholes-calls': blackScholesCalls,
  'american-puts': americanPuts,
  'heston-calls': hestonCalls,
};
