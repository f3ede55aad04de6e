// Paths that take a rule's impulses.
import { constant, defineKernel, type Kernel, runSync } from '@kolmo/kernel';
import { structureCache } from '@kolmo/sde/engine';
import { hasImpulses } from '../bounds/dual.js';
import type { Chain } from '../paths/chain.js';
import { columnsOf, DATE, date, stateInColumns, type States, stepRun } from '../paths/states.js';
import { type Variables, variablesRun } from '../paths/variables.js';
import { afterImpulses } from '../rollout.js';
import { decide, type Rule } from '../rule.js';

const kernels = /* @__PURE__ */ structureCache<Kernel<string, never>>();

function moved(chain: Chain, rule: Rule, { count, columns }: States, k: number): States {
  const kernel = kernels(`${rule.key} ${chain.key}`, () => {
    const state = stateInColumns(chain);
    const decision = decide(
      chain.problem,
      rule,
      chain.sceneOf(state, date()),
      constant(chain.problem.startRegime),
    );
    return defineKernel({ outputs: columnsOf(chain, afterImpulses(chain, state, decision)) });
  });
  const parameters = { ...chain.values, ...rule.values, [DATE]: k };
  return { count, columns: runSync(kernel, { rows: count, parameters, columns }).outputs };
}

/** The variables on each date in turn, before its decision and after it. Impulses are those of the first regime. */
export function* controlledPaths(
  chain: Chain,
  rule: Rule,
  count: number,
  seed: number,
): Generator<{ time: number; state: Variables; after: Variables }> {
  const isMoved = hasImpulses(chain);
  let states: States | undefined;
  for (const [k, time] of chain.problem.times.entries()) {
    states = { count, columns: runSync(...stepRun(chain, { count, use: 'pilot', seed }, k, states)).outputs };
    const state = runSync(...variablesRun(chain, states, k)).outputs;
    if (isMoved) states = moved(chain, rule, states, k);
    yield { time, state, after: isMoved ? runSync(...variablesRun(chain, states, k)).outputs : state };
  }
}
