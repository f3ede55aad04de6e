import { abs, add, and, cos, div, eq, exp, expm1, floor, le, log, log1p, lt, max, min } from '@kolmo/kernel';
import { neg, not, or, pow, select, sin, sqrt, sub, tanh } from '@kolmo/kernel';
import { column, constant, formula, InputError, mul, postorder, SCALAR, toReal } from '@kolmo/kernel';
import type { Expr, FormulaFunction } from '@kolmo/kernel';
import { quote } from '@kolmo/kernel/messages';
import { byName } from '../domain.js';
import type { SurrogateKind } from '../graph.js';
import { partsOf, transformedModel } from './model.js';
import type { Program, Step } from './program.js';

// oxfmt-ignore
const BUILDERS: Readonly<Record<string, (...operands: Expr[]) => Expr>> = {
  add, sub, mul, div, pow, min, max, select, neg, abs, sqrt, exp, expm1, log, log1p, sin, cos, tanh,
  toReal, floor, lt, le, eq, and, or, not,
};

/** A function for formulas that is itself a formula. */
const macro =
  (text: string, ...names: string[]): FormulaFunction =>
  (...given) => {
    if (given.length !== names.length) throw new InputError(`It takes ${names.join(', ')}.`);
    return formula(
      text,
      byName(names, (i) => given[i].evaluate()),
    );
  };

const finance = (): Record<string, FormulaFunction> => ({
  logMoneyness: macro('log(strike / forward)', 'strike', 'forward'),
  totalVariance: macro('volatility ^ 2 * time', 'volatility', 'time'),
  standardMoneyness: macro(
    'log(strike / forward) / (volatility * sqrt(time))',
    'strike',
    'forward',
    'volatility',
    'time',
  ),
});

/** `texts` are by the field that errors name. */
export function programOf(
  texts: readonly (readonly [field: string, text: string])[],
  names: readonly string[],
): Program {
  const scope = byName(names, (i) => column(names[i]));
  const steps: Step[] = [];
  const places = new Map<Expr, number>();
  const results = texts.map(([field, text]) => {
    // A bare name may be one that a formula could not spell, such as "time to expiry".
    const root = toReal(
      names.includes(text) ? scope[text] : formula(text, scope, { field, functions: finance() }),
    );
    for (const node of postorder([root])) {
      if (places.has(node)) continue;
      const isFiniteConstant = node.op === 'constant' && Number.isFinite(node.value);
      if (node.length !== SCALAR || !(node.op in BUILDERS || node.op === 'column' || isFiniteConstant)) {
        throw new InputError(
          `${field}: ${quote(text)} needs ${node.op === 'constant' ? node.value : node.op}, which a saved model cannot hold. ` +
            'Use arithmetic, comparisons, min, max, abs, floor, sqrt, exp, log, sin, cos and tanh.',
          { field },
        );
      }
      places.set(node, steps.length);
      if (node.op === 'column') steps.push(['input', names.indexOf(node.name!)]);
      else if (isFiniteConstant) steps.push(['constant', node.value! + 0]);
      else steps.push([node.op, ...node.args.map((operand) => places.get(operand)!)]);
    }
    return places.get(root)!;
  });
  return { steps, results };
}

function resultsAt({ steps, results }: Program, x: readonly Expr[]): Expr[] {
  const nodes: Expr[] = [];
  for (const [name, ...operands] of steps) {
    if (name === 'input') nodes.push(x[operands[0]]);
    else if (name === 'constant') nodes.push(constant(operands[0]));
    else nodes.push(BUILDERS[name](...operands.map((at) => nodes[at])));
  }
  return results.map((at) => nodes[at]);
}

export function transformedKind(kinds: readonly SurrogateKind[]): SurrogateKind {
  return {
    ...transformedModel(kinds),
    formula(model, weight) {
      const { program, kind, inner } = partsOf(model, kinds);
      if (!kind.formula) throw new InputError(`A ${kind.name} surrogate has no formula to compile.`);
      const f = kind.formula(inner, weight);
      return (x) => {
        const z = resultsAt(program, x);
        return mul(z.pop()!, f(z));
      };
    },
    conditions(model, weight) {
      const { program, ranges = [] } = partsOf(model, kinds);
      const ends = ranges.map((range, i) => [
        weight(`range0_${i}`, range.min),
        weight(`range1_${i}`, range.max),
      ]);
      return (x) => {
        const z = resultsAt(program, x);
        return ends.map(([lower, upper], i) => and(le(lower, z[i]), le(z[i], upper)));
      };
    },
  };
}
