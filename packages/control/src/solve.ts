import { checkSettings } from '@kolmo/kernel/settings';
import { validate } from '@kolmo/market';
import type { Formula } from '@kolmo/sde';
import * as z from 'zod';
import { Dynamics } from './dynamics.js';
import { advantageOf, checkFits, isClearLoss, pathCount, RUN_SETTINGS, valueOn } from './evaluate.js';
import type { Estimate, EvaluateOptions, Valuation } from './evaluate.js';
import { Policy } from './policy.js';
import { signOf, type ControlledProcess } from './process.js';
import { formulaRule } from './rules/formula.js';
import { Simulator } from './simulator.js';
import { actorCriticSchema, solveActorCritic } from './solvers/actor-critic.js';
import { directSchema, solveDirect, whyNotDifferentiable } from './solvers/direct.js';
import { probe } from './solvers/probe.js';
import { bellmanSchema, fittedQSchema, solveBellman, solveFittedQ } from './solvers/regression.js';
import type { Learned, Task } from './solvers/task.js';

export const methodSchema = z.discriminatedUnion('type', [
  directSchema,
  actorCriticSchema,
  bellmanSchema,
  fittedQSchema,
]);
export type Method = z.output<typeof methodSchema>;

export interface SolveOptions extends EvaluateOptions {
  /** Default: `direct`, or `actor-critic` where the simulation has no useful gradient. */
  readonly method?: Method | undefined;
  /** A policy, or a formula for each control, to value on the same paths. */
  readonly baseline?: Policy | Readonly<Record<string, Formula>> | undefined;
  /** A network policy to train further. Its shape is kept. */
  readonly start?: Policy | undefined;
  readonly onProgress?: ((fraction: number) => void) | undefined;
}

/** The policy's valuation on fresh paths. The true optimum can only be better. */
export interface Solution extends Valuation {
  readonly policy: Policy;
  readonly method: Method['type'];
  /** `advantage` is positive where the learned policy is the better one. */
  readonly baseline?: Valuation & { readonly advantage: Estimate };
  /** The solver's own estimates of the value as it went. */
  readonly history: readonly number[];
  /** False if the `warnings` doubt the policy, and not just its value. It cannot rule out a local optimum. */
  readonly converged: boolean;
}

function learn(task: Task, method: Method): Promise<Learned> {
  switch (method.type) {
    case 'direct':
      return solveDirect(task, method);
    case 'actor-critic':
      return solveActorCritic(task, method);
    case 'bellman':
      return solveBellman(task, method);
    default:
      return solveFittedQ(task, method);
  }
}

export async function solveControl(
  process: ControlledProcess,
  options: SolveOptions = {},
): Promise<Solution> {
  checkSettings('solveControl', options, ['method', 'baseline', 'start', 'onProgress', ...RUN_SETTINGS]);
  const { method: chosen, baseline: given, start, onProgress, paths, seed = 1, ...run } = options;
  const dynamics = new Dynamics(process);
  const { view } = dynamics;
  const simulator = new Simulator(dynamics, run);
  const rows = pathCount(paths);
  const method = validate(
    methodSchema,
    chosen ?? { type: whyNotDifferentiable(dynamics) ? 'actor-critic' : 'direct' },
    'method',
  );
  const rival =
    given && (given instanceof Policy ? given : new Policy(view, formulaRule(view, given, 'baseline')));
  if (rival) checkFits(view, rival, 'baseline');
  if (start) checkFits(view, start, 'start');

  const task: Task = { simulator, seed, start, report: (done, total) => onProgress?.(done / total) };
  const learned = await learn(task, method);
  const policy = new Policy(view, learned.rule);
  const doubts = [...learned.warnings, ...(await probe(task, policy))];
  const valuation = await valueOn(simulator, policy, rows, seed);
  const other = rival && (await valueOn(simulator, rival, rows, seed));
  const baseline = other && { ...other, advantage: advantageOf(process, valuation, other) };
  if (baseline && isClearLoss(baseline.advantage, baseline.value))
    doubts.push('The baseline is better than the learned policy. Use it, or try other settings.');
  const ofBaseline = (other?.warnings ?? []).map((warning) => `For the baseline: ${warning}`);
  return {
    ...valuation,
    policy,
    method: method.type,
    ...(baseline && { baseline }),
    history: learned.history.map((cost) => signOf(process) * cost),
    converged: doubts.length === 0,
    warnings: [...doubts, ...valuation.warnings, ...ofBaseline],
  };
}
