import { hestonCharacteristic, type HestonParameter } from '@kolmo/pricing';
import type { HestonModel } from '@kolmo/sde';
import type { OptionModel } from '../model.js';
import { builderOf } from './build.js';
import { fourierPricer } from './fourier.js';
import { centralVolatility } from './smiles.js';

export const hestonCalibration: OptionModel<HestonParameter, HestonModel> = {
  // Short-dated index smiles take kappa above 10 and volOfVol above 3, and crypto has variances above 1.
  parameters: {
    v0: { lower: 1e-6, upper: 16, scale: 0.005, usual: [0.002, 1] },
    kappa: { lower: 1e-3, upper: 200, scale: 0.5, usual: [0.1, 30], expiriesNeeded: 2 },
    theta: { lower: 1e-6, upper: 16, scale: 0.005, usual: [0.005, 1], expiriesNeeded: 2 },
    volOfVol: { lower: 1e-3, upper: 40, scale: 0.1, usual: [0.1, 5] },
    rho: { lower: -0.999, upper: 0.999, scale: 0.5, usual: [-0.95, 0.6] },
  },
  starts(smiles) {
    const [v0, theta] = [0, 1].map((share) => centralVolatility(smiles, share) ** 2);
    // Fat tails at the start give even the furthest quotes a price that can guide the first step.
    const startAt = (kappa: number): Record<HestonParameter, number> => {
      return { v0, kappa, theta, volOfVol: Math.sqrt(8 * kappa * Math.max(v0, theta)), rho: -0.4 };
    };
    return [startAt(2), startAt(50)];
  },
  pricer: fourierPricer(hestonCharacteristic),
  build: builderOf('heston'),
};
