// Each competitor on a pricer, as a series of ever larger fits.
import { chebyshev } from '../chebyshev/learner.js';
import { byName } from '../domain.js';
import type { FitOptions } from '../learner.js';
import { remembering } from '../remembering.js';
import type { Surrogate } from '../surrogate.js';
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
}

const MOST_GRID_INPUTS = 4;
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
  const interpolants = [inputs <= (isSmooth ? MOST_GRID_INPUTS : 2) && gridTrack(field)];
  return [
    ...interpolants.flatMap((track) => (isExact && track && admits(settings, track) ? [track] : [])),
    ...candidatesFor({ warps, inputs, isExact, isTable: false }, settings).map((own) =>
      tableTrack(own, field),
    ),
  ];
}
