// The characteristic functions of the models with jumps.
import { add, complex, div, expm1, gt, log1p, mul, neg, square, sub, constant } from '@kolmo/kernel';
import type { Complex, Expr } from '@kolmo/kernel';
import type { CharacteristicFunction } from './characteristic.js';
import { hestonCharacteristic } from './heston-moments.js';

const JUMP_PARAMETERS = ['jumpIntensity', 'jumpMean', 'jumpVol'] as const;
type JumpParameter = (typeof JUMP_PARAMETERS)[number];

/** ln E[exp(z X)] for a normal X. */
const normalMoment = (z: Complex, mean: Expr, deviation: Expr): Complex =>
  complex.mul(z, complex.add(mean, complex.mul(mul(0.5, square(deviation)), z)));

const meanGain = ({ jumpMean, jumpVol }: Readonly<Record<JumpParameter, Expr>>): Expr =>
  expm1(add(jumpMean, mul(0.5, square(jumpVol))));

function withJumps<Name extends string>(
  diffusing: CharacteristicFunction<Name>,
): CharacteristicFunction<Name | JumpParameter> {
  return {
    ...diffusing,
    parameters: [...diffusing.parameters, ...JUMP_PARAMETERS],
    logMoment(z, expiry, parameters) {
      const { jumpIntensity, jumpMean, jumpVol } = parameters;
      const perJump = complex.sub(
        complex.expm1(normalMoment(z, jumpMean, jumpVol)),
        complex.mul(meanGain(parameters), z),
      );
      return complex.add(
        diffusing.logMoment(z, expiry, parameters),
        complex.mul(mul(jumpIntensity, expiry), perJump),
      );
    },
    envelope(z, expiry, parameters) {
      const { jumpIntensity, jumpMean, jumpVol } = parameters;
      const perJump = sub(expm1(normalMoment(z, jumpMean, jumpVol).re), mul(meanGain(parameters), z.re));
      return add(diffusing.logMoment(z, expiry, parameters).re, mul(jumpIntensity, expiry, perJump));
    },
    isAnalytic: false,
    // Many jumps of nearly one size make a comb of the density.
    revival: (expiry, { jumpIntensity, jumpMean, jumpVol }) =>
      jumpIntensity * expiry > 2 && Math.abs(jumpMean) > jumpVol ? (2 * Math.PI) / Math.abs(jumpMean) : 0,
  };
}

export const mertonCharacteristic = /* @__PURE__ */ withJumps({
  parameters: ['volatility'],
  logMoment: (z, expiry, { volatility }) =>
    complex.mul(mul(0.5, square(volatility), expiry), z, complex.sub(z, 1)),
  hasMoment: () => constant(true),
});

export const batesCharacteristic = /* @__PURE__ */ withJumps(hestonCharacteristic);

export const varianceGammaCharacteristic: CharacteristicFunction<'sigma' | 'nu' | 'theta'> = {
  parameters: ['sigma', 'nu', 'theta'],
  logMoment(z, expiry, { sigma, nu, theta }) {
    const compensation = log1p(mul(neg(nu), add(theta, mul(0.5, square(sigma)))));
    const onClock = complex.log1p(complex.mul(neg(nu), normalMoment(z, theta, sigma)));
    return complex.mul(div(expiry, nu), complex.sub(complex.mul(compensation, z), onClock));
  },
  hasMoment: (order, _, { sigma, nu, theta }) =>
    gt(sub(1, mul(nu, normalMoment(complex.of(order), theta, sigma).re)), 0),
  isAnalytic: true,
};
