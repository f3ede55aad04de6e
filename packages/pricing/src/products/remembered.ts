// What a product remembers of the path, as formulas.
import { broadcast, InputError, SCALAR, type Expr } from '@kolmo/kernel';
import type { Formula } from '@kolmo/sde';
import { formulaSchema, mapValues, named, parseFormula } from '@kolmo/sde/engine';
import type * as z from 'zod';
import type { Parameters } from './terms.js';

type Named = Readonly<Record<string, Expr>>;

export interface Remembered {
  /** Today's values of whatever the product has to remember. */
  readonly state?: Readonly<Record<string, Formula>> | undefined;
  /** Their new values on each of its dates, all computed from the old ones. */
  readonly update?: Readonly<Record<string, Formula>> | undefined;
}

export const rememberedFields = {
  state: named(formulaSchema).optional(),
  update: named(formulaSchema).optional(),
};

export function checkRemembered(
  { state = {}, update = {}, parameters = {} }: Remembered & { parameters?: Parameters | undefined },
  context: z.RefinementCtx,
): void {
  for (const name of Object.keys(update).filter((key) => !Object.hasOwn(state, key))) {
    const message = `must name only entries of state, got "${name}". Give its starting value there`;
    context.addIssue({ code: 'custom', path: ['update'], message });
  }
  for (const name of Object.keys(state).filter((key) => key === 't' || Object.hasOwn(parameters, key))) {
    const message = `must not reuse the name of the time or a parameter, got "${name}"`;
    context.addIssue({ code: 'custom', path: ['state'], message });
  }
}

export const startingState = ({ state = {} }: Remembered, scope: Named): Named =>
  mapValues(state, (text, name) => parseFormula(text, scope, `product.state.${name}`));

/** `scope` has the old values too. */
export const updatedState = ({ update = {} }: Remembered, before: Named, scope: Named): Named =>
  mapValues(before, (kept, name) => {
    if (!Object.hasOwn(update, name)) return kept;
    const field = `product.update.${name}`;
    const value = parseFormula(update[name], scope, field);
    if (value.length === SCALAR || value.length === kept.length) return broadcast(value, kept.length);
    const message = `${field} gives ${value.length} values, but its state starts with ${kept.length || 1}. For one per asset, start it at 0 * S.`;
    throw new InputError(message, { field });
  });
