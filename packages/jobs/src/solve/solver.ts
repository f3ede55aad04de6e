import type { JobOptions } from '../options.js';
import type { Section } from '../summary/section.js';

export interface SolveOptions extends JobOptions {
  /** Asks for a `solution` to save. A method that gives values alone is then refused before any work. */
  readonly needsSolution?: boolean | undefined;
  /** Where a file that the job names is. By default the name is its path. */
  readonly locate?: ((name: string) => string) | undefined;
}

/** What `solveJob` gives for every type of job. */
export interface Solved {
  /** Plain data: `value`, or `values` for the job's `evaluateAt`, with their errors. */
  readonly result: object;
  /** The learned function or policy, where the method gives one. */
  readonly solution?: { save(path: string): Promise<void> } | undefined;
  describe(): Section[];
  /** A whole HTML page. `source` names the job in its title. */
  report(source: string): Promise<string>;
}

/** Checks a job's fields, `type` among them but not `version`, and solves it. */
export type Solver = (job: Record<string, unknown>, options: SolveOptions) => Promise<Solved>;
