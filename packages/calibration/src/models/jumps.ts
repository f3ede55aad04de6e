// Merton, Bates and variance gamma.
import { batesCharacteristic, mertonCharacteristic, varianceGammaCharacteristic } from '@kolmo/pricing';
import type { BatesModel, LognormalJumps, MertonModel, VarianceGammaModel } from '@kolmo/sde';
import type { OptionModel, ParameterRange } from '../model.js';
import { builderOf } from './build.js';
import { fourierPricer } from './fourier.js';
import { hestonCalibration } from './heston.js';
import { centralVolatility } from './smiles.js';

type Fitting<Model> = OptionModel<Exclude<keyof Model, 'type'> & string, Model>;

const JUMP_RANGES: Record<keyof LognormalJumps, ParameterRange> = {
  // At 0 the integral's path takes no account of the jumps, and their slopes along it are lost in rounding.
  jumpIntensity: { lower: 1e-6, upper: 100, scale: 0.05, usual: [0.02, 10] },
  jumpMean: { lower: -2, upper: 1, scale: 0.05, usual: [-0.6, 0.2] },
  jumpVol: { lower: 0.005, upper: 2, scale: 0.02, usual: [0.02, 0.6] },
};

/** Rare large jumps and frequent small ones make different minima. Both carry a quarter of the variance here. */
const jumpStarts = (volatility: number): LognormalJumps[] =>
  [0.25, 4].map((jumpIntensity) => {
    const size = volatility / Math.sqrt(8 * jumpIntensity);
    return { jumpIntensity, jumpMean: -size, jumpVol: size };
  });

export const mertonCalibration: Fitting<MertonModel> = {
  parameters: { volatility: { lower: 0.01, upper: 5, scale: 0.02, usual: [0.05, 1] }, ...JUMP_RANGES },
  hasLocalMinima: true,
  starts(smiles) {
    const level = centralVolatility(smiles, 0.5);
    return jumpStarts(level).map((jumps) => Object.assign(jumps, { volatility: 0.85 * level }));
  },
  pricer: fourierPricer(mertonCharacteristic),
  build: builderOf('merton'),
};

/** A long step may land where there is almost no diffusion. The integral barely decays there, and would take seconds. */
const MOST_BATES_NODES = 5000;

export const batesCalibration: Fitting<BatesModel> = {
  parameters: { ...hestonCalibration.parameters, ...JUMP_RANGES },
  hasLocalMinima: true,
  starts(smiles) {
    const [{ v0, theta, kappa, volOfVol, rho }] = hestonCalibration.starts!(smiles, {});
    const diffusion = { v0: 0.75 * v0, kappa, theta: 0.75 * theta, volOfVol: 0.5 * volOfVol, rho };
    return jumpStarts(Math.sqrt(theta)).map((jumps) => Object.assign(jumps, diffusion));
  },
  pricer: fourierPricer(batesCharacteristic, MOST_BATES_NODES),
  build: builderOf('bates'),
};

export const varianceGammaCalibration: Fitting<VarianceGammaModel> = {
  parameters: {
    sigma: { lower: 0.005, upper: 5, scale: 0.02, usual: [0.05, 1] },
    nu: { lower: 1e-4, upper: 20, scale: 0.01, usual: [0.01, 1] },
    theta: { lower: -5, upper: 5, scale: 0.05, usual: [-1, 0.3] },
  },
  starts(smiles) {
    const sigma = centralVolatility(smiles, 0.5);
    return [0.2, 0.02].map((nu) => ({ sigma, nu: nu / Math.max(sigma ** 2, 1), theta: -0.5 * sigma }));
  },
  pricer: fourierPricer(varianceGammaCharacteristic),
  build: builderOf('variance-gamma'),
};
