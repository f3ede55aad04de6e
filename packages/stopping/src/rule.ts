// How a policy chooses, as formulas that run inside a simulation.
import { add, broadcast, constant, eq, le, lt, max, not, select, toReal } from '@kolmo/kernel';
import type { Expr, Value } from '@kolmo/kernel';
import type { KernelValues } from '@kolmo/sde/engine';
import { type Action, type DecisionProblem, ENDED, type Scene } from './problem.js';
import { between } from './regimes.js';

/** Anything with a graph. It needs `continuation`, `choose` or both. */
export interface Rule {
  /** Rules with one key have the same formulas for one problem, whatever their numbers. */
  readonly key: string;
  readonly values: KernelValues;
  /**
   * What all later dates are worth, in this date's money, given the regime on the next one. That may be a vector.
   * It is not asked on the last date.
   */
  continuation?(scene: Scene): (regime: Expr) => Expr;
  /** `continuation` holds where there is no choice too, so that it can serve as a control variate. */
  readonly isEverywhere?: boolean;
  /** The position of the action to take if it is allowed. By default the one that `continuation` makes best. */
  choose?(scene: Scene, regime: Expr): Expr;
}

export interface Decision {
  readonly actions: readonly Action[];
  /** The reward and the rule's estimate of the rest, for each action. */
  readonly worths: readonly Expr[];
  /** The value, of one for each action, that belongs to the chosen action. */
  pick(values: readonly Value[]): Expr;
  readonly reward: Expr;
  readonly next: Expr;
  /** The worth of the chosen action. */
  readonly value: Expr;
}

const LEAST = -1e300;

function movedScene(scene: Scene, moveTo: NonNullable<Action['moveTo']>): Scene {
  const moved = Object.entries(moveTo).map(([name, value]) => [
    name,
    broadcast(toReal(value), scene.variables[name].length),
  ]);
  return { ...scene, variables: { ...scene.variables, ...Object.fromEntries(moved) } };
}

/** `valueIn(next)`, or 0 where the problem has ended. */
export function unlessEnded(next: Value, valueIn: (regime: Expr) => Expr): Expr {
  if (next === ENDED) return constant(0);
  return select(lt(next, 0), 0, valueIn(max(toReal(next), 0)));
}

/** What the rule does in a regime, or in each of a vector of them. */
export function decide(problem: DecisionProblem, rule: Rule, scene: Scene, regime: Expr): Decision {
  const actions = problem.actions(scene, regime);
  const here = rule.continuation?.(scene);
  const worths = actions.map(({ reward, next, moveTo }) => {
    const continuation = moveTo ? rule.continuation?.(movedScene(scene, moveTo)) : here;
    if (!continuation || next === ENDED) return toReal(reward);
    return add(reward, select(scene.isLast, 0, unlessEnded(next, between(problem, continuation))));
  });

  const wanted = rule.choose?.(scene, regime);
  let best: Expr | undefined;
  const isBetter = actions.map(({ allowed }, k) => {
    const merit = wanted ? select(scene.isLast, worths[k], toReal(eq(wanted, k))) : worths[k];
    const score = allowed ? select(allowed, merit, LEAST) : merit;
    // A reward that is NaN wins, so that it shows in the result.
    const wins = best && not(le(score, best));
    best = wins ? select(wins, score, best!) : score;
    return wins;
  });
  const pick = (values: readonly Value[]): Expr =>
    broadcast(
      values.map(toReal).reduce((chosen, value, k) => select(isBetter[k]!, value, chosen)),
      regime.length,
    );
  return {
    actions,
    worths,
    pick,
    reward: pick(actions.map(({ reward }) => reward)),
    next: pick(actions.map(({ next }) => next)),
    value: pick(worths),
  };
}
