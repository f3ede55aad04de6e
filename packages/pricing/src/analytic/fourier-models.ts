// The models that have a characteristic function.
import { validate } from '@kolmo/market';
import { type BatesModel, type HestonModel, type MertonModel, modelSchema } from '@kolmo/sde';
import type { VarianceGammaModel } from '@kolmo/sde';
import * as z from 'zod';
import type { CharacteristicFunction } from './characteristic.js';
import { hestonCharacteristic } from './heston-moments.js';
import { batesCharacteristic, mertonCharacteristic, varianceGammaCharacteristic } from './jump-moments.js';
import {
  type CharacteristicModel,
  characteristicSchema,
  typedCharacteristic,
} from './typed-characteristic.js';

/** A model given by its characteristic function. */
export interface FourierModel<Name extends string = string> {
  readonly characteristic: CharacteristicFunction<Name>;
  readonly parameters: Readonly<Record<Name, number>>;
}

/** The ones that are plain data. */
export type NamedFourierModel =
  | HestonModel
  | MertonModel
  | BatesModel
  | VarianceGammaModel
  | CharacteristicModel;

const BUILT_IN = {
  heston: hestonCharacteristic,
  merton: mertonCharacteristic,
  bates: batesCharacteristic,
  'variance-gamma': varianceGammaCharacteristic,
};

const TYPES = [...Object.keys(BUILT_IN), 'characteristic'];
const typeSchema = z.looseObject({ type: z.enum(TYPES) });

export const hasCharacteristic = (model: { readonly type: string }): model is NamedFourierModel =>
  TYPES.includes(model.type);

export function fourierModel(model: NamedFourierModel | FourierModel): FourierModel {
  if ('characteristic' in model && !('type' in model)) {
    const shape = Object.fromEntries(model.characteristic.parameters.map((name) => [name, z.number()]));
    validate(z.strictObject(shape), model.parameters, 'model.parameters');
    return model;
  }
  if (validate(typeSchema, model, 'model').type === 'characteristic') {
    const typed = validate(characteristicSchema, model, 'model');
    return { characteristic: typedCharacteristic(typed), parameters: typed.parameters ?? {} };
  }
  const { type, ...parameters } = validate(modelSchema, model, 'model');
  return { characteristic: BUILT_IN[type as keyof typeof BUILT_IN], parameters } as FourierModel;
}
