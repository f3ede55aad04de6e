// A train from a pricer: a rough cross approximation to choose warps and order, a full one, and rounding.
import { InputError } from '@kolmo/kernel/errors';
import { seededIntegers } from '@kolmo/math/seeded';
import { defaultTolerance } from '../chebyshev/settings.js';
import { largestSize } from '../statistics.js';
import { randomPoints } from './checks.js';
import { OutOfBudget, type Labeller } from './labeller.js';
import { betterLayout, firstLayout, linked } from './layout.js';
import { roundedTo } from './minimax.js';
import type { Found, Settings } from './options.js';
import { LEAST_PIVOT, Search } from './search.js';

/** Shares of the tolerance. The margins cover points that were not checked, and leave room for rounding. */
const [CROSS_GOAL, ROUNDING_GOAL] = [0.5, 0.9];
/** The rough fit ends with the round in which it passes this many labels for each input, or this share of all. */
const [PILOT_LABELS, PILOT_SHARE] = [1500, 0.1];
/** Within this factor of its goal, the rough fit is cheaper to finish than to start again. */
const NEARLY_THERE = 2;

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
    const goal = CROSS_GOAL * (tolerance ??= defaultTolerance(pilot.labels));
    const advance = async (labels: number): Promise<void> => {
      while ((search.best?.error ?? Infinity) > goal && !search.stop && labeller.used < labels)
        await search.round();
    };
    await advance(Math.min(PILOT_LABELS * axes.length, PILOT_SHARE * labeller.most));
    const { cores, error, rmse } = pilot.best!;
    if (error > NEARLY_THERE * goal) {
      const typical = randomPoints(80, axes.length, draw);
      const layout = await betterLayout(
        axes,
        settings,
        {
          links: linked(pilot.layout, cores),
          rmse,
          typical: pilot.f.columns(typical),
          through: pilot.f.columns([...pilot.hints.slice(0, 6), ...typical.slice(0, 2)]),
          sample: (columns) => labeller.label(columns),
          resolution: Math.max(goal, LEAST_PIVOT * largestSize(pilot.labels)),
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
  const { error } = better.best!;
  const allowed = Math.max(
    ROUNDING_GOAL * tolerance,
    Math.min(1.2 * error, error > tolerance ? Infinity : tolerance),
  );
  const smallest = await roundedTo(allowed, better, draw, labeller.pause);
  const errorEstimate = Math.max(smallest.error, error);
  const links = linked(better.layout, smallest.cores);
  return {
    method: 'cross',
    links,
    samples: labeller.used,
    errorEstimate,
    tolerance,
    converged: errorEstimate <= tolerance,
    stop,
  };
}
