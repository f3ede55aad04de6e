// Follows a rule along fresh paths. Lower bounds, nested simulation and designs all rest on it.
import { add, broadcast, constant, defineKernel, div, eq, floor, ge, gt, intParameter } from '@kolmo/kernel';
import { largest, loop, lt, max, mul, parameter, row, select, square, sub, toInt } from '@kolmo/kernel';
import { toReal, type Expr, type Kernel } from '@kolmo/kernel';
import { type KernelValues, structureCache } from '@kolmo/sde/engine';
import { type Chain, selectState, type State } from './paths/chain.js';
import { stateInTables, type States } from './paths/states.js';
import { everyRegime } from './regimes.js';
import { type Decision, decide, type Rule } from './rule.js';

export interface Rollout {
  /** From today in the starting regime, or from stored states in every regime at once. */
  readonly from: 'today' | 'states';
  /** Subtracts `mirrorControl` on every date. */
  readonly controlled: boolean;
  /** May end before the last date, and then takes the rule's own estimate of the rest. */
  readonly cut?: boolean;
  /** Gives each path's `value` in place of the sums `value` and `squares`. */
  readonly byPath?: boolean;
}

/**
 * A control variate for one step: half of what the rule thinks the path is worth, less the same for its mirror
 * image. Both have one distribution, so the mean is zero for any model and any rule, however poor. It removes all
 * of the step's noise that is odd in the normal draws, as a delta hedge would and a little more.
 */
export function mirrorControl(
  chain: Chain,
  rule: Rule,
  mirror: State,
  date: Expr,
  regime: Expr,
  own: Expr,
): Expr {
  const scene = chain.sceneOf(mirror, date);
  return mul(0.5, sub(own, mul(scene.discount, decide(chain.problem, rule, scene, regime).value)));
}

export function afterImpulses(chain: Chain, state: State, { actions, pick }: Decision): State {
  const chosen = pick([...actions.keys()]);
  return actions.reduce(
    (result, { moveTo }, k) =>
      moveTo ? selectState(eq(chosen, k), chain.moved(state, moveTo), result) : result,
    state,
  );
}

/** Today's value of all that one path is paid. From stored states, that in the money of their date. */
function pathValue(chain: Chain, rule: Rule, { from, controlled, cut }: Rollout): Expr {
  const { problem } = chain;
  const isStored = from === 'states';
  const first = isStored ? intParameter('rollout.first') : toInt(0);
  const count = intParameter(isStored ? 'rollout.dates' : 'chain.dates');
  const source = toInt(floor(div(toReal(row()), parameter('rollout.repeats'))));
  const start = isStored ? stateInTables(chain, source) : chain.today();
  const regimes = isStored ? everyRegime(problem) : parameter('chain.startRegime');
  const journey = chain.journey(first);

  const { cash } = loop({
    count,
    state: { state: start, noise: journey.noise, regime: regimes, cash: broadcast(0, regimes.length) },
    while: ({ regime }) => ge(largest(regime), 0),
    step(before, index) {
      const date = add(first, index);
      const twins = controlled ? [before.state, before.state] : [before.state];
      const { states, noise } = journey.advance(twins, before.noise, date);
      const scene = chain.sceneOf(states[0], date);
      const regime = problem.regimes > 1 ? max(before.regime, 0) : constant(0);
      const decision = decide(problem, rule, scene, regime);
      const paid = cut ? select(gt(count, add(index, 1)), decision.reward, decision.value) : decision.reward;
      let gain = mul(scene.discount, paid);
      if (controlled) {
        gain = sub(
          gain,
          mirrorControl(chain, rule, states[1], date, regime, mul(scene.discount, decision.value)),
        );
      }
      // The loop itself holds a path still once all its regimes have ended.
      const going = (value: Expr, ended: Expr | number): Expr =>
        regimes.length ? select(lt(before.regime, 0), ended, value) : value;
      return {
        state: afterImpulses(chain, states[0], decision),
        noise,
        regime: going(decision.next, before.regime),
        cash: add(before.cash, going(gain, 0)),
      };
    },
  });
  return isStored ? div(cash, chain.sceneOf(start, sub(first, 1)).discount) : cash;
}

const kernels = /* @__PURE__ */ structureCache<Kernel<string, string>>();

export function rolloutKernel(chain: Chain, rule: Rule, rollout: Rollout): Kernel<string, string> {
  const { from, controlled, cut = false, byPath = false } = rollout;
  return kernels(`${from} ${controlled} ${cut} ${byPath} ${rule.key} ${chain.key}`, () => {
    const value = pathValue(chain, rule, rollout);
    return defineKernel<string, string>(
      byPath ? { outputs: { value } } : { sums: { value, squares: square(value) } },
    );
  });
}

/** The parameters that start `repeats` neighbouring rows from each of `states`, which are on `date`. */
export const startingFrom = (states: States, date: number, dates: number, repeats: number): KernelValues => ({
  ...states.columns,
  'rollout.first': date + 1,
  'rollout.dates': dates,
  'rollout.repeats': repeats,
});
