import { InputError } from '@kolmo/kernel/errors';
import * as z from 'zod';
import { type BlackScholesModel, blackScholesEquations, blackScholesSchema } from './black-scholes.js';
import { type CustomModel, customSchema } from './custom.js';
import type { ModelEquations } from './equations.js';
import { cirSchema, factorEquations, fractionalBrownianSchema, ornsteinUhlenbeckSchema } from './factors.js';
import type { CirModel, FractionalBrownianModel, OrnsteinUhlenbeckModel } from './factors.js';
import { type HestonModel, hestonEquations, hestonSchema } from './heston.js';
import { batesSchema, jumpingEquations, mertonSchema, varianceGammaSchema } from './jumping.js';
import type { BatesModel, MertonModel, VarianceGammaModel } from './jumping.js';
import { localVolatilityEquations, localVolatilitySchema } from './local-volatility.js';
import type { LocalVolatilityModel } from './local-volatility.js';
import { bachelierEquations, bachelierSchema, cevEquations, cevSchema } from './price-diffusions.js';
import { sabrEquations, sabrSchema } from './price-diffusions.js';
import type { BachelierModel, CevModel, SabrModel } from './price-diffusions.js';
import { roughBergomiEquations, type RoughBergomiModel, roughBergomiSchema } from './rough-bergomi.js';

export type Model =
  | BlackScholesModel
  | BachelierModel
  | CevModel
  | LocalVolatilityModel
  | HestonModel
  | SabrModel
  | RoughBergomiModel
  | MertonModel
  | BatesModel
  | VarianceGammaModel
  | OrnsteinUhlenbeckModel
  | CirModel
  | FractionalBrownianModel
  | CustomModel;

const withoutType = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && !('type' in value) && 'state' in value;

/** Equations without a `type` are a custom model, so the argument of `defineModel` fits in a job file. */
export const modelSchema: z.ZodType<Model> = z.preprocess(
  (value) => (withoutType(value) ? { type: 'custom', ...value } : value),
  z.discriminatedUnion('type', [
    blackScholesSchema,
    bachelierSchema,
    cevSchema,
    localVolatilitySchema,
    hestonSchema,
    sabrSchema,
    roughBergomiSchema,
    mertonSchema,
    batesSchema,
    varianceGammaSchema,
    ornsteinUhlenbeckSchema,
    cirSchema,
    fractionalBrownianSchema,
    customSchema,
  ]),
);

export function equationsOf(model: Model, assets: number): ModelEquations {
  if (assets > 1 && model.type !== 'black-scholes' && model.type !== 'custom') {
    const message = `The ${model.type} model has one asset, but market.spot has ${assets}.`;
    throw new InputError(message, { field: 'market.spot' });
  }
  switch (model.type) {
    case 'black-scholes':
      return blackScholesEquations(model, assets);
    case 'bachelier':
      return bachelierEquations(model);
    case 'cev':
      return cevEquations(model);
    case 'local-volatility':
      return localVolatilityEquations(model);
    case 'heston':
      return hestonEquations(model);
    case 'sabr':
      return sabrEquations(model);
    case 'rough-bergomi':
      return roughBergomiEquations(model);
    case 'merton':
    case 'bates':
    case 'variance-gamma':
      return jumpingEquations(model);
    case 'ornstein-uhlenbeck':
    case 'cir':
    case 'fractional-brownian':
      return factorEquations(model);
    case 'custom':
      return model;
  }
}

/** The model with one entry of its equations' `parameters`, or its `correlation`, replaced. Unchecked. */
export function withParameter<Kind extends object>(model: Kind, name: string, value: unknown): Kind {
  return 'parameters' in model && name !== 'correlation'
    ? { ...model, parameters: { ...(model.parameters as object), [name]: value } }
    : { ...model, [name]: value };
}
