import { validate } from '@kolmo/market';
import { FourierGrid, hestonCharacteristic, type HestonParameter } from '@kolmo/pricing';
import { hestonSchema, type HestonModel } from '@kolmo/sde';
import type { OptionModel, Smiles } from '../model.js';

/** Relative to each price: far below any spread. */
const TOLERANCE = 1e-7;

/** The variance of the quote nearest the money at one expiry. */
function centralVariance({ expiry, logStrike, volatility }: Smiles, at: number): number {
  let nearest = expiry.indexOf(at);
  for (let i = nearest; i < expiry.length; i++) {
    if (expiry[i] === at && Math.abs(logStrike[i]) < Math.abs(logStrike[nearest])) nearest = i;
  }
  return volatility[nearest] ** 2;
}

export const hestonCalibration: OptionModel<HestonParameter, HestonModel> = {
  // Short-dated index smiles take kappa above 10 and volOfVol above 3, and crypto has variances above 1.
  parameters: {
    v0: { lower: 1e-6, upper: 16, scale: 0.005 },
    kappa: { lower: 1e-3, upper: 200, scale: 0.5, expiriesNeeded: 2 },
    theta: { lower: 1e-6, upper: 16, scale: 0.005, expiriesNeeded: 2 },
    volOfVol: { lower: 1e-3, upper: 40, scale: 0.1 },
    rho: { lower: -0.999, upper: 0.999, scale: 0.5 },
  },
  starts(smiles) {
    const times = smiles.expiry.toSorted();
    const [v0, theta] = [times[0], times.at(-1)!].map((expiry) => centralVariance(smiles, expiry));
    // Fat tails at the start give even the furthest quotes a price that can guide the first step.
    const startAt = (kappa: number): Record<HestonParameter, number> => {
      return { v0, kappa, theta, volOfVol: Math.sqrt(8 * kappa * Math.max(v0, theta)), rho: -0.4 };
    };
    return [startAt(2), startAt(50)];
  },
  pricer({ expiry, logStrike }, options) {
    const settings = { expiry, logStrike, slopes: 'parameters', tolerance: TOLERANCE } as const;
    const grid = new FourierGrid(hestonCharacteristic, settings);
    return (parameters) => grid.evaluate(parameters, options);
  },
  build: (parameters, field) => validate(hestonSchema, { type: 'heston', ...parameters }, field),
};
