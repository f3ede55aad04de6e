import * as z from 'zod';
import { type BlackScholesModel, blackScholesEquations, blackScholesSchema } from './black-scholes.js';
import { type CustomModel, customSchema } from './custom.js';
import type { Equations } from './equations.js';
import { type HestonModel, hestonEquations, hestonSchema } from './heston.js';

export type Model = BlackScholesModel | HestonModel | CustomModel;

const withoutType = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && !('type' in value) && 'state' in value;

/** Equations without a `type` are a custom model, so the argument of `defineModel` fits in a job file. */
export const modelSchema: z.ZodType<Model> = z.preprocess(
  (value) => (withoutType(value) ? { type: 'custom', ...value } : value),
  z.discriminatedUnion('type', [blackScholesSchema, hestonSchema, customSchema]),
);

export function equationsOf(model: Model, assets: number): Equations {
  switch (model.type) {
    case 'black-scholes':
      return blackScholesEquations(model, assets);
    case 'heston':
      return hestonEquations(model, assets);
    case 'custom':
      return model;
  }
}

/** The model with one entry of its equations' `parameters`, or its `correlation`, replaced. Unchecked. */
export function withParameter(model: Model, name: string, value: unknown): Model {
  return model.type === 'custom' && name !== 'correlation'
    ? ({ ...model, parameters: { ...model.parameters, [name]: value } } as Model)
    : { ...model, [name]: value };
}
