// A learner as the backward recursion sees it.
import type { Expr } from '@kolmo/kernel';
import type { KernelValues } from '@kolmo/sde/engine';
import type { Scene } from '../problem.js';
import type { Rule } from '../rule.js';

type Formulas = Readonly<Record<string, Expr>>;
type Arrays = Readonly<Record<string, Float64Array>>;

export interface Collected {
  readonly outputs: Arrays;
  readonly sums: Arrays;
}

/** Learns the value of continuing, one date after another from the last. */
export interface Regression {
  /** All that `collect` depends on. */
  readonly key: string;
  readonly values: KernelValues;
  /** What a kernel must give of each training row. `labels` has the value of continuing in every regime. */
  collect(scene: Scene, labels: Expr): { outputs?: Formulas; sums?: Formulas };
  fit(date: number, collected: Collected): Promise<void>;
  /** The rule on these dates, which must have been fitted. */
  rule(first: number, last: number): Rule;
}
