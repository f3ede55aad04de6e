import { InputError } from '@kolmo/kernel/errors';
import { quote } from '@kolmo/kernel/messages';
import { type ModelSource, readModel } from '@kolmo/io/open-model';
import { marketSchema } from '@kolmo/market';
import * as z from 'zod';
import type { Saved } from './method.js';
import { METHODS, SURFACE_METHODS } from './methods/index.js';
import { type Description, KIND, Surface } from './surface.js';

const positive = z.number().positive();
const descriptionSchema = z.object({
  method: z.enum(SURFACE_METHODS),
  market: marketSchema,
  domain: z.array(z.object({ expiry: positive, strikes: z.tuple([positive, positive]) })).min(1),
});

/** Opens what `save` or `toBytes` made. A path needs Node. */
export async function loadSurface(source: ModelSource): Promise<Surface> {
  const { model, name } = await readModel(source);
  const { kind, details, domain, tensors } = model;
  if (kind !== KIND) throw new InputError(`${name} holds a model of kind ${quote(kind)}, not "${KIND}".`);
  const description = { ...(details as object), domain } as Description;
  const state = Object.fromEntries(Object.entries(tensors).map(([key, { data }]) => [key, data]));
  const isFinite = Object.values(state).every((data) => data.every(Number.isFinite));
  const corrupt = (): InputError =>
    new InputError(`${name} is corrupt, or holds a surface from a later release.`);
  if (!isFinite || !descriptionSchema.safeParse(description).success) throw corrupt();
  const method = await METHODS[description.method]();
  try {
    return new Surface(description, state as Saved, method.open(state as Saved));
  } catch {
    throw corrupt();
  }
}
