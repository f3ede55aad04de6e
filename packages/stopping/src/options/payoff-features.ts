// Features read from a payoff's own formula.
import {
  elementsOf,
  eq,
  gather,
  loop,
  max,
  mean,
  min,
  neg,
  postorder,
  select,
  square,
  sub,
  sum,
} from '@kolmo/kernel';
import type { Expr } from '@kolmo/kernel';
import type { Feature, Named } from '../problem.js';
import { distinctVariables } from '../regression/inputs.js';

/** The cost of the largest element, the second largest and so on, where a payoff takes the largest. */
const RANK_COSTS = [1, 1, 1.25, 1.75, 2.25, 2.75, 3.25, 3.5];
/** Vectors up to this length also enter element by element. */
export const MOST_ELEMENTS = 6;
const MOST_KINKS = 4;
const LEAST_VALUE = -1e300;

const isZero = ({ op, value }: Expr): boolean => op === 'constant' && value === 0;

/** The payoff without its floor at zero, so that it tells how far out of the money a path is. */
function moneyness(payoff: Expr): Expr {
  const floored = payoff.op === 'max' && payoff.args.some(isZero);
  return floored ? (payoff.args.find((arg) => !isZero(arg)) ?? payoff) : payoff;
}

/** The largest few elements, falling. */
function leaders(vector: Expr): Expr[] {
  const insert = (sorted: readonly Expr[], element: Expr): Expr[] => {
    let rest = element;
    const kept = sorted.map((leader) => {
      const higher = max(leader, rest);
      rest = min(leader, rest);
      return higher;
    });
    return kept.length < RANK_COSTS.length ? [...kept, rest] : kept;
  };
  if (vector.length <= RANK_COSTS.length) return elementsOf(vector).reduce(insert, []);
  return [
    ...loop({
      count: vector.length,
      state: RANK_COSTS.map(() => LEAST_VALUE),
      step: (sorted, k) => insert(sorted, gather(vector, k)),
    }),
  ];
}

/** The leaders, and the `traits` that the first two have, such as their volatilities. */
function rankFeatures(vector: Expr, traits: readonly Expr[]): Feature[] {
  const ranked = leaders(vector);
  const traitOf = (trait: Expr, leader: Expr): Expr => sum(select(eq(vector, leader), trait, 0));
  return [
    ...ranked.map((value, rank) => ({ value, cost: RANK_COSTS[rank] })),
    ...traits
      .filter(({ length }) => length === vector.length)
      .flatMap((trait) =>
        ranked.slice(0, 2).map((leader, rank) => ({ value: traitOf(trait, leader), cost: 1.25 + rank / 2 })),
      ),
  ];
}

/** What tells the sides of a kink or a jump apart, or for the larger of two numbers, the other one. */
function kinkOf({ op, args: [a, b], length }: Expr): Expr[] {
  if (length) return [];
  if (op === 'abs') return [a];
  if (op === 'lt' || op === 'le') return [sub(a, b)];
  if (op !== 'max' && op !== 'min') return [];
  if (a.op === 'constant' || b.op === 'constant') return [sub(a, b)];
  return [op === 'max' ? min(a, b) : max(a, b)];
}

function summaries(vector: Expr, cost: number): Feature[] {
  const spread = { value: mean(square(sub(vector, mean(vector)))), cost: cost + 1 };
  const elements = vector.length <= MOST_ELEMENTS ? elementsOf(vector) : [];
  return [{ value: mean(vector), cost }, ...elements.map((value) => ({ value, cost })), spread];
}

/**
 * How far the payoff is in the money; the leaders of any vector whose extreme it takes; its kinks; and the other variables.
 * `traits` are the parameters that tell the assets apart. The regression drops whichever features repeat others.
 */
export function payoffFeatures(payoff: Expr, variables: Named, traits: readonly Expr[] = []): Feature[] {
  const states = distinctVariables(variables).map(([, value]) => value);
  const inputs = new Set(states);
  // How a variable was computed differs from kernel to kernel, so it must not show.
  const isOpaque = (node: Expr): boolean => inputs.has(node) || node.op === 'result';
  const nodes = postorder([payoff], (node) => (isOpaque(node) ? [] : node.args)).filter(
    (node) => !isOpaque(node),
  );
  const ranked = nodes.flatMap((node) => {
    if (node.op === 'largest') return [node.args[0]];
    return node.op === 'smallest' ? [neg(node.args[0])] : [];
  });
  const perAsset = [...traits, ...states.filter((value) => value !== variables.S)];
  const isPlain = ranked.length === 0;
  return [
    { value: isOpaque(payoff) ? payoff : moneyness(payoff) },
    ...ranked.slice(0, 2).flatMap((vector) => rankFeatures(vector, perAsset)),
    ...nodes
      .filter((node) => node !== payoff && postorder([node]).some((part) => inputs.has(part)))
      .flatMap(kinkOf)
      .slice(-MOST_KINKS)
      .map((value) => ({ value, cost: 1.25 })),
    ...states.flatMap((value) => {
      if (!value.length) return [{ value }];
      return isPlain || traits.length > 0 || value !== variables.S ? summaries(value, isPlain ? 2 : 3) : [];
    }),
  ];
}
