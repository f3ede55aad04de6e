import { didYouMean } from '@kolmo/kernel/messages';
import { validate } from '@kolmo/market';
import * as z from 'zod';
import { LIMITS } from '../limits.js';
import type { Equations } from './equations.js';
import { correlationSchema, formulaSchema, named, parametersSchema } from './fields.js';

/** A user's own model. It compiles to the same code as a built-in one with these equations. */
export interface CustomModel extends Equations {
  readonly type: 'custom';
}

const RESERVED = ['t', 'spot', 'r', 'q', 'correlation'];

const jumpSchema = z.strictObject({
  intensity: z.union([z.string(), z.number().nonnegative()]),
  size: named(formulaSchema),
  compensated: z.boolean().optional(),
});

export const customSchema = z
  .strictObject({
    type: z.literal('custom'),
    parameters: parametersSchema.optional(),
    state: named(formulaSchema),
    drift: named(formulaSchema).optional(),
    diffusion: named(formulaSchema).optional(),
    correlation: z.union([correlationSchema, z.string()]).optional(),
    jumps: z.array(jumpSchema).max(LIMITS.states).optional(),
    absorbedAt: named(z.number()).optional(),
  })
  .superRefine((model, context) => {
    const refuse = (path: (string | number)[], message: string): void =>
      context.addIssue({ code: 'custom', path, message });
    const { parameters = {}, correlation, jumps = [] } = model;
    const states = Object.keys(model.state);
    if (states.length === 0) refuse(['state'], 'must name at least one state, such as { "S": "spot" }');
    const byState = [
      ...(['drift', 'diffusion', 'absorbedAt'] as const).map((field) => ({
        path: [field],
        given: model[field],
      })),
      ...jumps.map(({ size }, k) => ({ path: ['jumps', k, 'size'], given: size })),
    ];
    for (const { path, given = {} } of byState) {
      for (const name of Object.keys(given).filter((key) => !states.includes(key))) {
        const fix = didYouMean(name, states) || 'Give its starting value under state';
        refuse(path, `must name only states, got "${name}". ${fix}`);
      }
    }
    const reserved = jumps.length > 0 ? [...RESERVED, 'Z', 'U'] : RESERVED;
    for (const field of ['parameters', 'state'] as const) {
      for (const name of Object.keys(model[field] ?? {}).filter((key) => reserved.includes(key))) {
        refuse([field], `must not use the names ${reserved.join(', ')}, which are taken, got "${name}"`);
      }
    }
    for (const name of states.filter((key) => Object.hasOwn(parameters, key))) {
      refuse(['state'], `must not reuse the name of a parameter, got "${name}"`);
    }
    if (typeof correlation === 'string' && typeof parameters[correlation] !== 'number') {
      refuse(['correlation'], 'must be a number, a matrix or the name of a parameter that is one number');
    }
  });

/** A model from formulas, as plain data. Its formulas are checked when it first meets a market. */
export function defineModel(equations: Equations): CustomModel {
  return validate(customSchema, { type: 'custom', ...equations }, 'model');
}
