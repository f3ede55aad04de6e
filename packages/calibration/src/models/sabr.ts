// SABR, by Hagan's expansion.
import {
  column,
  defineKernel,
  exp,
  gradient,
  InputError,
  mul,
  parameter,
  run,
  type Kernel,
} from '@kolmo/kernel';
import { sabrFormula, sabrVolatility } from '@kolmo/pricing';
import type { SabrModel } from '@kolmo/sde';
import type { OptionModel } from '../model.js';
import { builderOf } from './build.js';
import { centralVolatility } from './smiles.js';

const NAMES = ['alpha', 'beta', 'rho', 'nu'] as const;

function sabrKernel(): Kernel<string, never> {
  const [alpha, beta, rho, nu] = NAMES.map((name) => parameter(name));
  const [forward, expiry] = [column('forward'), column('expiry')];
  const strike = mul(forward, exp(column('logStrike')));
  const inputs = { alpha, beta, rho, nu };
  const found = gradient(sabrFormula({ forward, strike, expiry, ...inputs }), inputs);
  return defineKernel({ outputs: { volatility: found.value, ...found.gradient } });
}

let kernel: ReturnType<typeof sabrKernel> | undefined;

export const sabrCalibration: OptionModel<(typeof NAMES)[number], SabrModel> = {
  gives: 'volatility',
  parameters: {
    // Its unit is the forward to the power 1 - beta.
    alpha: { lower: 1e-8, upper: 1e7, scale: 1e-4, usual: [0.02, 2] },
    beta: { lower: 0, upper: 1, scale: 0.5, isLinear: true },
    rho: { lower: -0.999, upper: 0.999, scale: 0.5 },
    nu: { lower: 1e-4, upper: 20, scale: 0.1, usual: [0.1, 5] },
  },
  // A smile hardly tells beta from rho.
  fixed: { beta: 1 },
  starts: (smiles, { beta = 1 }) =>
    [0.6, 0.1].map((nu) => ({
      alpha: centralVolatility(smiles, 0.5) * smiles.forward[0] ** (1 - beta),
      beta,
      rho: -0.2,
      nu,
    })),
  pricer:
    ({ expiry, logStrike, forward }, options) =>
    async ([alpha, beta, rho, nu]) => {
      const rows = expiry.length;
      const call = { rows, parameters: { alpha, beta, rho, nu }, columns: { expiry, logStrike, forward } };
      const { outputs, runtime } = await run((kernel ??= sabrKernel()), call, options);
      const slopes = new Float64Array(NAMES.length * rows);
      NAMES.forEach((name, j) => slopes.set(outputs[name], j * rows));
      return { values: outputs.volatility.map((value) => (value > 0 ? value : NaN)), slopes, runtime };
    },
  review(parameters, { expiry, logStrike, forward }) {
    try {
      const doubtful = expiry.filter((time, i) => {
        const strike = Number((forward[i] * Math.exp(logStrike[i])).toPrecision(12));
        return sabrVolatility({ ...parameters, forward: forward[i], strike, expiry: time }).hasArbitrage;
      }).length;
      return doubtful > 0
        ? [`Hagan's expansion implies a negative density at ${doubtful} of the strikes.`]
        : [];
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return [`${error.message} These parameters fit the formula, not the model.`];
    }
  },
  build: builderOf('sabr'),
};
