import type { Expr, Value } from '@kolmo/kernel';
import { refuse } from '@kolmo/kernel/errors';
import { validate } from '@kolmo/market';
import type { Formula } from '@kolmo/sde';
import { formulaSchema, named } from '@kolmo/sde/engine';
import { shaped, type Named } from '../layout.js';
import type { View } from '../view.js';
import { decisionKernel, type Rule } from './rule.js';

export type Formulas = Readonly<Record<string, Formula>>;

export const formulasOf = (given: unknown, field: string): Formulas =>
  validate(named(formulaSchema), given, field);

/** A row of controls, from a formula for each. */
export function formulaControls(view: View, formulas: Formulas, k: Value, state: Named, field: string): Expr {
  view.controls.checkNames(formulas, field, 'controls');
  const choices = view.controls.entries.map(({ name, length }) => {
    const place = `${field}.${name}`;
    const text = formulas[name] ?? refuse(place, 'is missing: each control needs a formula');
    return [name, shaped(view.known(text, k, state, place), length, place)] as const;
  });
  return view.controls.pack(Object.fromEntries(choices));
}

export function formulaRule(view: View, given: unknown, field: string): Rule {
  const formulas = formulasOf(given, field);
  const kernel = decisionKernel(view, (k, state) => formulaControls(view, formulas, k, state, field));
  return {
    type: 'formula',
    at: () => ({ kernel, parameters: {} }),
    saved: () => ({ scaling: formulas, tensors: {} }),
  };
}
