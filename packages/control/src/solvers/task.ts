// What every solver is given, and what it gives back.
import { refuse } from '@kolmo/kernel/errors';
import { ACTIVATIONS, type Activation } from '@kolmo/nn';
import * as z from 'zod';
import type { Policy } from '../policy.js';
import type { Risk } from '../risk.js';
import type { Rule } from '../rules/rule.js';
import type { Simulator } from '../simulator.js';

export interface Task {
  readonly simulator: Simulator;
  readonly seed: number;
  readonly start: Policy | undefined;
  readonly report: (done: number, total: number) => void;
}

export interface Learned {
  readonly rule: Rule;
  /** The solver's own estimate of the cost as it went. */
  readonly history: readonly number[];
  /** Signs that it has not converged. */
  readonly warnings: readonly string[];
}

export const networkFields = {
  hidden: z.array(z.int().min(1).max(1024)).max(16).readonly().optional(),
  activation: z.enum(Object.keys(ACTIVATIONS) as Activation[]).optional(),
  iterations: z.int().min(1).max(10_000_000).optional(),
  batch: z
    .int()
    .min(2)
    .max(2 ** 20)
    .optional(),
  rate: z.number().positive().optional(),
};

/** Refuses what only the direct solver can do. */
export function checkRecursive({ simulator }: Task, method: string, risks: readonly Risk['type'][]): void {
  const { risk, scenarios } = simulator.dynamics.process;
  if (scenarios) refuse('scenarios', `cannot be solved by ${method}. Use the method direct`);
  if (risk && !risks.includes(risk.type))
    refuse('risk', `of type ${risk.type} cannot be solved by ${method}. Use the method direct`);
}

/** A warning if the last third of a history still gained a tenth as much as all before it, beyond its noise. */
export function stillImproving(history: readonly number[], noise: number): string[] {
  const [first, late, last] = [
    history[0],
    history[Math.floor((2 * (history.length - 1)) / 3)],
    history.at(-1)!,
  ];
  if (last > first + 3 * noise)
    return ['Training made the policy worse. Lower the rate, or raise the batch.'];
  return late - last > 0.1 * Math.abs(first - late) + 3 * noise
    ? ['The policy was still improving when training ended. Raise the iterations.']
    : [];
}
