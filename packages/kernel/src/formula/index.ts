import type { Expr, Value } from '../graph/node.js';
import { build, type FormulaFunction, type FormulaScope } from './build.js';
import { namesIn, parse, type FormulaNames } from './parse.js';

export type { FormulaArgument, FormulaFunction, FormulaScope } from './build.js';
export type { FormulaNames } from './parse.js';

export interface FormulaOptions {
  /** Where the text came from, such as `product.payoff`. Errors name it. */
  readonly field?: string;
  /** More functions, which take the place of built-in ones of the same name. */
  readonly functions?: Readonly<Record<string, FormulaFunction>>;
}

/** The graph of a formula such as `max(mean(S) - K, 0)`. The text is parsed, never run as JavaScript. */
export function formula(text: string, scope: FormulaScope = {}, options: FormulaOptions = {}): Expr {
  const context = { text, scope, field: options.field, functions: options.functions ?? {} };
  return build(context, parse(context));
}

/** The names that a formula uses, known or not. */
export function formulaNames(text: string, { field }: FormulaOptions = {}): FormulaNames {
  return namesIn(parse({ text, field }));
}

/** A formula with its values in place: math`${kappa} * (${theta} - max(${v}, 0))`. */
export function math(parts: TemplateStringsArray, ...values: (Value | readonly Value[])[]): Expr {
  const text = parts.reduce((joined, part, k) => `${joined} $${k - 1} ${part}`);
  return formula(text, Object.fromEntries(values.map((value, k) => [`$${k}`, value])));
}
