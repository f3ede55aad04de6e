import {
  advantageOf,
  evaluatePolicy,
  formulaPolicy,
  loadPolicy,
  methodSchema,
  processFields,
} from '@kolmo/control';
import { solveControl, solveGame } from '@kolmo/control';
import type {
  ControlledProcess,
  Equilibrium,
  EvaluateOptions,
  GameOptions,
  Policy,
  Solution,
  Valuation,
} from '@kolmo/control';
import { refuse } from '@kolmo/kernel/errors';
import { validate } from '@kolmo/market';
import * as z from 'zod';
import { during } from '../options.js';
import { describePolicy } from '../summary/policy.js';
import type { Solver } from './solver.js';

export const controlJobSchema = z.strictObject({
  type: z.literal('control'),
  ...processFields,
  method: methodSchema.optional(),
  baseline: z.record(z.string(), z.union([z.string(), z.number()])).optional(),
  /** The path of a saved policy, to value in place of learning one. */
  policy: z.string().optional(),
  game: z
    .strictObject({
      rival: z.string().optional(),
      means: z.record(z.string(), z.string()).optional(),
      rounds: z.number().optional(),
    })
    .optional(),
  paths: z.number().optional(),
  seed: z.int().optional(),
});

/** A saved policy has no method, and only a game has gains. */
export type ValuedPolicy = Valuation &
  Pick<Solution, 'policy' | 'baseline'> &
  Partial<Pick<Equilibrium, 'method' | 'history' | 'converged' | 'gains' | 'meanGap'>>;

async function valued(
  process: ControlledProcess,
  policy: Policy,
  rival: Policy | undefined,
  options: EvaluateOptions,
): Promise<ValuedPolicy> {
  const own = await evaluatePolicy(process, policy, options);
  const other = rival && (await evaluatePolicy(process, rival, options));
  const compared = other && { baseline: { ...other, advantage: advantageOf(process, own, other) } };
  return { ...own, ...compared, policy };
}

async function played(game: ControlledProcess, options: GameOptions): Promise<ValuedPolicy> {
  const { process: _, ...found } = await solveGame(game, options);
  return found;
}

const withoutPaths = <Found extends Valuation>({ outcomes, ...rest }: Found): object => ({
  ...rest,
  paths: outcomes.length,
});

export const solve: Solver = async (job, options) => {
  const {
    type: _,
    method,
    baseline,
    policy: saved,
    game,
    paths,
    seed,
    ...process
  } = validate(controlJobSchema, job);
  if (saved !== undefined && (method || game))
    refuse('policy', 'is valued as it is, so the job can have no method or game');
  if (game && baseline) refuse('baseline', 'cannot be given in a game, whose baseline is the common policy');
  const { onProgress, ...running } = during('Learning a policy', options);
  const run = { ...running, paths, seed: options.seed ?? seed ?? 1 };

  let found: ValuedPolicy;
  if (saved !== undefined)
    found = await valued(
      process,
      await loadPolicy(options.locate?.(saved) ?? saved),
      baseline && formulaPolicy(process, baseline),
      run,
    );
  else if (game)
    found = await played(process, { ...run, ...game, method: method as GameOptions['method'], onProgress });
  else found = await solveControl(process, { ...run, method, baseline, onProgress });

  const { policy, baseline: other, ...own } = found;
  return {
    result: { ...withoutPaths(own), ...(other && { baseline: withoutPaths(other) }), seed: run.seed },
    solution: policy,
    describe: () => describePolicy(process, found),
    report: async (source) => (await import('../report/controls.js')).controlsReport(process, found, source),
  };
};
