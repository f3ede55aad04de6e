// A train from a pricer: a rough cross approximation to choose warps and order, a full one, and rounding.
import { InputError } from '@kolmo/kernel/errors';
import { defaultTolerance } from '../chebyshev/settings.js';
import { seededIntegers } from '../designs.js';
import { OutOfBudget, type Labeller } from './labeller.js';
import { betterLayout, firstLayout, linked } from './layout.js';
import type { Found, Settings } from './options.js';
import { errorsOf, isWithin, largestOf, valuesOf } from './probe.js';
import { rounded } from './rounding.js';
import { LEAST_PIVOT, Search } from './search.js';
import type { Link } from './train.js';

/** Shares of the tolerance. The margins cover points that were not checked, and leave room for rounding. */
const [CROSS_GOAL, ROUNDING_GOAL] = [0.4, 0.7];
/** The rough fit ends with the round in which it passes this many labels for each input, or this share of all. */
const [PILOT_LABELS, PILOT_SHARE] = [1500, 0.1];
/** Within this factor of its goal, the rough fit is cheaper to finish than to start again. */
const NEARLY_THERE = 2;
const UNLABELLED_CHECKS = 4000;

export async function crossApproximation(
  labeller: Labeller,
  settings: Settings,
  seed: number,
): Promise<Found> {
  const { axes } = labeller;
  const deadline = performance.now() + 1000 * settings.seconds;
  const draw = seededIntegers(seed);
  const pilot = new Search(firstLayout(axes, settings), labeller, draw, settings.maxRank);
  let search = pilot;
  let { tolerance } = settings;
  let stop: string | undefined;
  try {
    await pilot.round();
    labeller.deadline = deadline;
    const goal = CROSS_GOAL * (tolerance ??= defaultTolerance(pilot.checks.labels));
    const advance = async (labels: number): Promise<void> => {
      while (!(search.best?.error! <= goal) && !search.stop && labeller.used < labels) await search.round();
    };
    await advance(Math.min(PILOT_LABELS * axes.length, PILOT_SHARE * labeller.most));
    const { cores, error, rmse } = pilot.best!;
    if (error > NEARLY_THERE * goal) {
      const typical = pilot.randomColumns(80);
      const layout = await betterLayout(
        axes,
        settings,
        {
          links: linked(pilot.layout, cores),
          rmse,
          typical,
          through: pilot.hardest.map((column, i) =>
            Float64Array.of(...column.subarray(0, 4), ...typical[i].subarray(0, 2)),
          ),
          sample: (columns) => labeller.label(columns),
          resolution: Math.max(goal, LEAST_PIVOT * largestOf(pilot.checks.labels)),
        },
        labeller.pause,
      );
      if (layout) search = new Search(layout, labeller, draw, settings.maxRank);
    }
    await advance(Infinity);
    stop = search.stop;
  } catch (error) {
    if (!(error instanceof OutOfBudget)) throw error;
    if (tolerance === undefined || !pilot.best) {
      throw new InputError(
        `tensor-train reached ${error.message} before its first fit. Allow at least ${100 * axes.length + 100} labels.`,
        { field: 'maxSamples' },
      );
    }
    stop = `It reached ${error.message}.`;
  }

  const better = search.best && search.best.error <= pilot.best!.error ? search : pilot;
  const links = await roundedTo(tolerance, better, labeller.pause);
  const errorEstimate = largestOf(errorsOf(links, better.checks.columns, better.checks.labels));
  const converged = errorEstimate <= tolerance;
  return { method: 'cross', links, samples: labeller.used, errorEstimate, tolerance, converged, stop };
}

/** Rounding is checked on the labels, and at more points against the train itself. */
async function roundedTo(tolerance: number, search: Search, pause: () => Promise<void>): Promise<Link[]> {
  const { layout, checks } = search;
  const { cores, error } = search.best!;
  const slightlyWorse = error > tolerance ? 1.1 * error : Math.min(1.1 * error, tolerance);
  const allowed = Math.max(ROUNDING_GOAL * tolerance, slightlyWorse);
  const others = search.randomColumns(UNLABELLED_CHECKS);
  const unrounded = valuesOf(linked(layout, cores), others);
  const smaller = await rounded(cores, allowed, async (candidate) => {
    await pause();
    const links = linked(layout, candidate);
    return (
      isWithin(ROUNDING_GOAL * tolerance + (error > tolerance ? error / 10 : 0), links, others, unrounded) &&
      isWithin(allowed, links, checks.columns, checks.labels)
    );
  });
  return linked(layout, smaller);
}
