import type { Solved } from '@kolmo/jobs/solve';
import type { Outcome } from './execute.js';

/** Saves the solution to `out`, if there is one to save to. */
export async function outcomeOf(solved: Solved, path: string, out: string | undefined): Promise<Outcome> {
  if (out) await solved.solution!.save(out);
  return {
    result: solved.result,
    model: out,
    describe: () => solved.describe(),
    report: () => solved.report(path),
  };
}
