import { InputError } from '@kolmo/kernel/errors';
import { type ModelSource, openModel } from '@kolmo/io/open-model';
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

/** A method's numbers are doubles, but for the file of a Gaussian process, and its times rise. */
function isSound({ process: _, ...state }: Saved): boolean {
  return (
    Object.values(state).every((data) => data instanceof Float64Array && data.every(Number.isFinite)) &&
    (!state.times || state.times.every((time, at, times) => time > (times[at - 1] ?? -1)))
  );
}

/** Opens what `save` or `toBytes` made. A path needs Node. */
export function loadSurface(source: ModelSource): Promise<Surface> {
  return openModel(source, [KIND], `"${KIND}"`, async ({ details, domain, tensors }) => {
    const description = { ...(details as object), domain } as Description;
    const state = Object.fromEntries(Object.entries(tensors).map(([key, { data }]) => [key, data])) as Saved;
    const fault = 'its parts do not fit together, or it holds a surface from a later release.';
    if (!isSound(state) || !descriptionSchema.safeParse(description).success) throw new InputError(fault);
    const method = await METHODS[description.method]();
    try {
      const surface = new Surface(description, state, method.open(state));
      // Pricing at every expiry reads all the tensors.
      for (const { expiry, strikes } of surface.domain)
        surface.price({ right: 'put', expiry, strike: strikes[0] });
      return surface;
    } catch (cause) {
      throw new InputError(fault, {}, { cause });
    }
  });
}
