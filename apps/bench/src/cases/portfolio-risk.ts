import { type RiskJob, riskJob, type RiskJobResult } from '@kolmo/jobs/risk';
import type { RunOptions } from '@kolmo/kernel';
import { type Case, trial } from '../case.js';
import { bookJob, MIX } from './risk-book.js';

export interface RiskFigures {
  /** The stated error that stand-ins leave in the whole job, as the larger share of the two figures. */
  readonly statedError: number;
  readonly pricerCalls: number;
  readonly breakEvenScenarios: number;
  /** On the subset. `error` is after repricing, and this is by stand-ins alone. */
  readonly errorBeforeRepricing: number;
  readonly subsetStatedError: number;
  readonly subsetRepriced: number;
  readonly subsetSeconds: number;
  readonly fullSeconds: number;
  readonly speedup: number;
}

type Figures = Readonly<Record<'valueAtRisk' | 'expectedShortfall', number>>;

/** A tail of a few dozen is repriced whole and shows no error, so this one is longer than the whole job's 1%. */
export const SUBSET = { trades: MIX.length, scenarios: 3000, confidence: 0.95 };

const largerShare = (part: (name: keyof Figures) => number, of: Figures): number =>
  Math.max(...(['valueAtRisk', 'expectedShortfall'] as const).map((name) => Math.abs(part(name) / of[name])));

async function timedRisk(
  { job, files }: ReturnType<typeof bookJob>,
  { device, threads }: RunOptions,
  changes: Partial<RiskJob> = {},
): Promise<Extract<RiskJobResult, { complete: true }> & { seconds: number }> {
  const start = performance.now();
  const result = await riskJob({ ...job, ...changes }, files, { device, threads });
  if (!result.complete) throw new Error(`A trade failed: ${result.failures[0].reason}`);
  return { ...result, seconds: (performance.now() - start) / 1e3 };
}

export const portfolioRisk: Case<'paths' | 'size'> = {
  summary: 'Value at risk and expected shortfall of `size` trades in `paths` scenarios, training included',
  sizes: { paths: 1_000_000, size: 1000 },
  float64Only: true,
  prepare({ paths, size }, options) {
    const book = bookJob(size, paths);
    return trial(
      () => timedRisk(book, options),
      async (whole) => {
        const subset = bookJob(Math.min(size, SUBSET.trades), Math.min(paths, SUBSET.scenarios));
        const usual = { confidence: SUBSET.confidence };
        const inFull = { ...usual, fullRevaluation: true };
        // Each way has a kernel of its own, which these compile.
        await timedRisk(subset, options, usual);
        await timedRisk(bookJob(Math.min(size, SUBSET.trades), 1), options, inFull);
        const [full, fast] = [
          await timedRisk(subset, options, inFull),
          await timedRisk(subset, options, usual),
        ];
        const errorOf = (found: Figures): number => largerShare((name) => found[name] - full[name], full);
        const { training, scenarios, tail, breakEvenScenarios } = whole.pricerCalls;
        const more: RiskFigures = {
          statedError: largerShare((name) => whole.surrogateError[name], whole),
          pricerCalls: training + scenarios + tail,
          breakEvenScenarios: breakEvenScenarios ?? 0,
          errorBeforeRepricing: errorOf(fast.surrogateError.beforeRepricing),
          subsetStatedError: largerShare((name) => fast.surrogateError[name], fast),
          subsetRepriced: fast.surrogateError.repricedScenarios,
          subsetSeconds: fast.seconds,
          fullSeconds: full.seconds,
          speedup: full.seconds / fast.seconds,
        };
        return {
          value: [whole.valueAtRisk, whole.expectedShortfall],
          error: errorOf(fast),
          ...more,
          runtime: whole.runtime,
        };
      },
    );
  },
};
