// The mean of a rule's own value one date ahead, in every regime at once.
import {
  add,
  defineKernel,
  div,
  floor,
  intParameter,
  mul,
  parameter,
  row,
  sub,
  toInt,
  toReal,
} from '@kolmo/kernel';
import { InputError, type Kernel } from '@kolmo/kernel';
import { structureCache } from '@kolmo/sde/engine';
import type { Chain } from '../paths/chain.js';
import { stateInTables, stepFrom } from '../paths/states.js';
import { everyRegime } from '../regimes.js';
import { decide, type Rule } from '../rule.js';
import type { DualSettings } from '../settings.js';

export function isOneStep({ problem }: Chain, rule: Rule, { dual }: DualSettings): boolean {
  const hasValues = !!rule.continuation && !!rule.isEverywhere;
  if (dual === 'one-step' && !hasValues) {
    throw new InputError('dual must be "nested" for a policy that does not know its value everywhere.', {
      field: 'dual',
    });
  }
  return dual ? dual === 'one-step' : hasValues && problem.regimes > 1;
}

const kernels = /* @__PURE__ */ structureCache<Kernel<string, string>>();

/** It is called as a rollout from stored states is. Each row takes a step and its mirror image. */
export const oneStepKernel = (chain: Chain, rule: Rule): Kernel<string, string> =>
  kernels(`${rule.key} ${chain.key}`, () => {
    const date = intParameter('rollout.first');
    const start = stateInTables(chain, toInt(floor(div(toReal(row()), parameter('rollout.repeats')))));
    const [own, mirror] = stepFrom(chain, [start, start], date).map((state) => {
      const scene = chain.sceneOf(state, date);
      return mul(scene.discount, decide(chain.problem, rule, scene, everyRegime(chain.problem)).value);
    });
    const value = mul(add(own, mirror), div(0.5, chain.sceneOf(start, sub(date, 1)).discount));
    return defineKernel<string, string>({ sums: { value } });
  });
