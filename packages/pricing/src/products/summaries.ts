// The functions by which a product's formulas look back over its fixings.
import { add, InputError, max, min, type Expr, type FormulaArgument } from '@kolmo/kernel';

interface Summary {
  readonly start: number;
  readonly combine: (kept: Expr, value: Expr) => Expr;
}

export const SUMMARIES: Record<string, Summary> = {
  average: { start: 0, combine: (kept, value) => add(kept, value) },
  total: { start: 0, combine: (kept, value) => add(kept, value) },
  highest: { start: -Infinity, combine: (kept, value) => max(kept, value) },
  lowest: { start: Infinity, combine: (kept, value) => min(kept, value) },
  at: { start: 0, combine: (_, value) => value },
};

/** One use of a summary in a formula. `fixing` is the only date that `at` looks at. */
export interface Call {
  readonly name: string;
  readonly argument: FormulaArgument;
  readonly fixing: number | undefined;
}

export function callOf(name: string, args: readonly FormulaArgument[], fixingCount: number): Call {
  const [argument, position] = args;
  if (args.length !== (name === 'at' ? 2 : 1)) {
    const example = name === 'at' ? 'at(S, 0)' : `${name}(S)`;
    throw new InputError(`${name} is written like ${example}, got ${args.length} arguments.`);
  }
  const nested = argument.functions.find((inner) => Object.hasOwn(SUMMARIES, inner));
  if (nested) throw new InputError(`${nested} cannot stand inside ${name}. Use state and update for that.`);
  const fixing = position && Number(position.text);
  if (fixing !== undefined && !(Number.isInteger(fixing) && fixing >= 0 && fixing < fixingCount)) {
    throw new InputError(
      `at needs the number of a fixing, from 0 to ${fixingCount - 1}, got ${position.text}.`,
    );
  }
  return { name, argument, fixing };
}
