// The products of powers of some inputs whose costs fit a budget.
import { add, constant, mul, type Expr } from '@kolmo/kernel';

/** An earlier term times one input. The first term is the constant. */
export interface Term {
  readonly parent: number;
  readonly input: number;
  readonly cost: number;
}

const SLACK = 1e-9;

/** Cheapest first, so that any first few are a basis too. Nothing if there are more than `most`. */
export function monomials(costs: readonly number[], degree: number, most: number): Term[] | undefined {
  const found: Term[] = [{ parent: -1, input: 0, cost: 0 }];
  for (const [parent, term] of found.entries()) {
    for (let input = term.input; input < costs.length; input++) {
      const cost = term.cost + costs[input];
      if (cost <= degree + SLACK && found.push({ parent, input, cost }) > most) return undefined;
    }
  }
  const order = [...found.keys()].sort((a, b) => found[a].cost - found[b].cost);
  const place = new Map(order.map((old, position) => [old, position]));
  return order.map((old) => ({ ...found[old], parent: place.get(found[old].parent) ?? -1 }));
}

export function termValues(terms: readonly Term[], x: readonly Expr[]): Expr[] {
  const values: Expr[] = [];
  for (const { parent, input } of terms)
    values.push(parent < 0 ? constant(1) : mul(values[parent], x[input]));
  return values;
}

/** The sum of the terms times their coefficients by Horner's rule: one fused product and sum for each. */
export function combined(
  terms: readonly Term[],
  x: readonly Expr[],
  coefficient: (term: number) => Expr,
): Expr {
  const sums = terms.map((_, k) => coefficient(k));
  for (let k = terms.length - 1; k > 0; k--) {
    const { parent, input } = terms[k];
    sums[parent] = add(mul(sums[k], x[input]), sums[parent]);
  }
  return sums[0];
}
