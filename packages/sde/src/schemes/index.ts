import { InputError } from '@kolmo/kernel/errors';
import * as z from 'zod';
import type { Dynamics } from '../dynamics.js';
import type { Model } from '../models/index.js';
import type { System } from '../system.js';
import { euler } from './euler.js';
import { longestQeStep, quadraticExponential } from './quadratic-exponential.js';

export const schemeSchema = z.enum(['exact', 'euler', 'qe']);
export type SchemeName = z.infer<typeof schemeSchema>;

export interface Scheme {
  readonly name: SchemeName;
  readonly dynamics: Dynamics<unknown>;
  /** In years. The scheme is undefined for longer steps. */
  readonly longestStep: number;
}

type Discretise = (model: Model, system: System) => Omit<Scheme, 'name'> | undefined;

/** In order of preference. A scheme that does not suit a model gives `undefined`. */
const SCHEMES: Record<SchemeName, Discretise> = {
  qe: (model) =>
    model.type === 'heston'
      ? { dynamics: quadraticExponential(), longestStep: longestQeStep(model) }
      : undefined,
  exact(_, system) {
    const dynamics = euler(system);
    return dynamics.exact ? { dynamics, longestStep: Infinity } : undefined;
  },
  euler: (_, system) => ({ dynamics: euler(system), longestStep: Infinity }),
};

export function schemeFor(model: Model, system: System, wanted?: SchemeName): Scheme {
  const names = Object.keys(SCHEMES) as SchemeName[];
  for (const name of wanted ? [wanted] : names) {
    const scheme = SCHEMES[name](model, system);
    if (scheme) return { name, ...scheme };
  }
  const choices = names.filter((name) => SCHEMES[name](model, system)).map((name) => `"${name}"`);
  const message = `scheme must be ${choices.join(' or ')} for this ${model.type} model, got "${wanted}".`;
  throw new InputError(message, { field: 'scheme' });
}
