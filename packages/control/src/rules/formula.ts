import { refuse } from '@kolmo/kernel/errors';
import { validate } from '@kolmo/market';
import { formulaSchema, named } from '@kolmo/sde/engine';
import { shaped } from '../layout.js';
import type { View } from '../view.js';
import { decisionKernel, type Rule } from './rule.js';

export function formulaRule(view: View, given: unknown, field: string): Rule {
  const formulas = validate(named(formulaSchema), given, field);
  view.controls.checkNames(formulas, field, 'controls');
  const kernel = decisionKernel(view, (k, state) => {
    const choices = view.controls.entries.map(({ name, length }) => {
      const place = `${field}.${name}`;
      const text = formulas[name] ?? refuse(place, 'is missing: each control needs a formula');
      return [name, shaped(view.known(text, k, state, place), length, place)] as const;
    });
    return view.controls.pack(Object.fromEntries(choices));
  });
  return {
    type: 'formula',
    at: () => ({ kernel, parameters: {} }),
    saved: () => ({ scaling: formulas, tensors: {} }),
  };
}
