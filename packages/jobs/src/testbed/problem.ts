// What the test bed runs: a problem takes a contender, and gives an estimate.
import type { RunOptions, Runtime } from '@kolmo/kernel';
import { InputError } from '@kolmo/kernel/errors';
import type { Learner } from '@kolmo/surrogates';

export interface Described {
  readonly summary: string;
  /** Where the problem and its reference value come from. */
  readonly source: string;
}

/** A learner, or one of a solver's own methods. With neither, the solver's default. */
export interface Contender {
  readonly learner?: Learner | undefined;
  readonly method?: string | undefined;
}

export interface Sizes {
  /** Paths or points to learn from. */
  readonly trainingSize: number;
  /** Fresh paths or points to be judged on. */
  readonly testSize: number;
}

export interface Attempt {
  /** Absent where no true value is known. For a function, this and `estimate` are at the middle of its domain. */
  readonly reference?: number | undefined;
  readonly estimate: number;
  readonly standardError?: number | undefined;
  /** For a function: its errors over the test points, in the problem's own measure, and the worst of them. */
  readonly testError?: number | undefined;
  readonly largestError?: number | undefined;
  readonly runtime?: Runtime | undefined;
}

export interface Problem extends Described {
  readonly id: string;
  attempt(contender: Contender, sizes: Sizes, seed: number, options: RunOptions): Promise<Attempt>;
}

export interface Group {
  readonly name: string;
  /** The solver's own methods, which may stand beside learners. */
  readonly methods: readonly string[];
  readonly sizes: Sizes;
  /** The problems that the group's name selects. */
  readonly core: readonly string[];
  readonly problems: readonly Problem[];
}

/** Test points come from a seed that no training uses. */
export const testSeed = (seed: number): number => 2 ** 31 + (seed % 2 ** 31);

export function checkServes({ name, methods }: Group, { method }: Contender): void {
  if (method !== undefined && !methods.includes(method))
    throw new InputError(`${method} is no method for the ${name} problems.`);
}
