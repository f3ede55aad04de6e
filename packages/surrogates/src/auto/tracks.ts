// Each competitor on a pricer, as a series of ever larger fits.
import { chebyshev } from '../chebyshev/learner.js';
import { byName } from '../domain.js';
import type { FitOptions } from '../learner.js';
import { remembering } from '../remembering.js';
import type { Surrogate } from '../surrogate.js';
import { tensorTrain } from '../tensor-train/learner.js';
import { admits, candidatesFor, type Candidate } from './candidates.js';
import type { Labeller } from './labeller.js';
import type { Pool } from './pool.js';
import type { Shape } from './probes.js';
import type { AutoOptions } from './search.js';

export interface Track extends Pick<Candidate, 'name' | 'variant' | 'isLate'> {
  /**
   * A fit for a round in which the pool may have `rows` rows: the last one again if it must wait for a larger
   * round, and `undefined` if it can grow no further.
   */
  step(rows: number, options: FitOptions): Promise<Surrogate | undefined>;
}

export interface Field extends Shape {
  readonly labeller: Labeller;
  readonly pool: Pool;
  readonly isExact: boolean;
  /** The largest error to aim for. */
  readonly tolerance: number;
  readonly deadline: number;
  /** Not the validation's, so that no learner checks itself on those points. */
  readonly seed: number;
}

const MOST_GRID_INPUTS = 3;
const [MOST_NODES, MOST_GRID_POINTS] = [4097, 2 ** 20];

/** Doubles the nodes of the input with the largest error. The old nodes are among the new, so no label is wasted. */
function gridTrack({ labeller, warps, isSmooth, tolerance }: Field): Track {
  const names = Object.keys(warps);
  const labels = remembering(async (points) => [(await labeller.withinBudget(points)).values]);
  const { domain } = labeller;
  let nodes = byName(names, () => 5);
  let fit: Surrogate | undefined;
  const sizeOf = (counts: typeof nodes): number => Object.values(counts).reduce((a, b) => a * b);
  return {
    name: 'chebyshev',
    async step(rows, options) {
      if (sizeOf(nodes) > MOST_GRID_POINTS) return undefined;
      const last = fit;
      const room = (fit?.diagnostics.samples ?? 0) + labeller.left;
      const allowance = (isSmooth ? 8 : 2) * Math.max(rows, 5 ** names.length);
      // Being asked again means that the last estimate was too hopeful.
      while (fit === last || fit!.diagnostics.errorEstimate! > tolerance) {
        if (fit) {
          const errors = fit.diagnostics.errorByInput!;
          const worst = names.reduce((a, b) => (errors[b] > errors[a] ? b : a));
          const finer = { ...nodes, [worst]: 2 * nodes[worst] - 1 };
          if (finer[worst] > MOST_NODES || sizeOf(finer) > Math.min(room, MOST_GRID_POINTS)) break;
          if (sizeOf(finer) > allowance) return fit;
          nodes = finer;
        }
        const learner = chebyshev({ nodes, warps });
        const [values] = await labels(learner.design(domain));
        fit = await learner.fit<string>({ domain, values }, options);
      }
      return fit === last ? undefined : fit;
    },
  };
}

/** Of the labels and the time that are left. The rest is for the others, in case the rank is not low. */
const TRAIN_SHARE = 0.75;
/** Fewer labels for each input do not get a train started. */
const FEWEST_TRAIN_LABELS = 200;

/** It grows by itself, so a smooth function gets one fit with most of the budget. A kinked one must earn its labels. */
function trainTrack({ labeller, isSmooth, tolerance, deadline, seed }: Field): Track {
  let isSpent = false;
  let aim = tolerance;
  return {
    name: 'tensor-train',
    isLate: !isSmooth,
    async step(rows, options) {
      const most = Math.floor(TRAIN_SHARE * labeller.left);
      const maxSamples = isSmooth ? most : Math.min(most, 4 * rows);
      if (isSpent || maxSamples < FEWEST_TRAIN_LABELS * labeller.axes.length) return undefined;
      const seconds = (TRAIN_SHARE * Math.max(deadline - performance.now(), 1)) / 1000;
      const fit = await tensorTrain({
        tolerance: aim,
        maxSamples,
        ...(seconds < Infinity && { seconds }),
      }).fit<string>(
        { domain: labeller.domain, batchPricer: labeller.withinBudget },
        { ...options, seed, heldOutCount: 1 },
      );
      // Being asked again after converging means that its own estimate was too hopeful.
      if (fit.diagnostics.converged) aim /= 3;
      else isSpent = maxSamples === most;
      return fit;
    },
  };
}

function tableTrack(candidate: Candidate, { pool, labeller: { domain } }: Field): Track {
  let seen = 0;
  return {
    ...candidate,
    async step(rows, options) {
      const table = await pool.rows(Math.min(rows, candidate.mostRows));
      if (!table || table.values.length === seen) return undefined;
      seen = table.values.length;
      return candidate.learner(seen).fit<string>({ domain, ...table }, { ...options, heldOutShare: 0 });
    },
  };
}

export function tracksFor(field: Field, settings: AutoOptions): Track[] {
  const { warps, isExact, isSmooth } = field;
  const inputs = Object.keys(warps).length;
  const isAsked = (name: string): boolean => settings.learners?.includes(name) ?? false;
  const isFew = inputs <= (isSmooth ? MOST_GRID_INPUTS : 2);
  const usual = (suits: boolean, track: Track): Track[] =>
    isExact && (suits || isAsked(track.name)) && admits(settings, track) ? [track] : [];
  const candidates = candidatesFor({ warps, inputs, isExact }, settings);
  return [
    ...usual(isFew, gridTrack(field)),
    ...candidates.map((candidate) => tableTrack(candidate, field)),
    // Last, so that there is a fit to return if it runs out of time.
    ...usual(!isFew, trainTrack(field)),
  ];
}
