import { validate } from '@kolmo/market';
import { type Model, modelSchema } from '@kolmo/sde';

/** The `build` of a model whose parameters have the names of its fields. */
export const builderOf =
  <Type extends Model['type']>(type: Type) =>
  (parameters: object, field: string): Extract<Model, { type: Type }> =>
    validate(modelSchema, { type, ...parameters }, field) as Extract<Model, { type: Type }>;
