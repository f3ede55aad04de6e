import { InputError } from '@kolmo/kernel/errors';
import { heldOutSettings } from '../designs.js';
import { byName, type Domain } from '../domain.js';
import type { LabelSource } from '../labels.js';
import { finished, type FitOptions, type TrainingData } from '../learner.js';
import { checkPoints, Judge } from './judge.js';
import { Labeller } from './labeller.js';
import { Pool } from './pool.js';
import { probeNoise, probeShape, shapeLabels, type Shape } from './probes.js';
import { MARGIN, Race } from './race.js';
import { deadlineAfter, type AutoOptions } from './search.js';
import { tracksFor } from './tracks.js';
import type { Outcome } from './verdict.js';

/** Default limits on calls: without a target or time of the user's, and with one for noisy and for exact labels. */
const BUDGETS = { unasked: 20_000, noisy: 500_000, exact: 4_000_000 };
/** Of the labels' range. */
const [DEFAULT_TARGET, ROUNDING] = [1e-3, 1e-11];
const [JUDGING_POINTS, VALIDATION_POINTS] = [256, 1024];
/** The largest of a thousand errors is some 3.5 standard deviations, and should be mostly the surrogate's. */
const NOISE_BELOW_LARGEST = 8;
/** Keeps the seeds of the search's designs apart from each other and from that of the validation. */
const STREAM = 2 ** 24;

export async function searchPricer(
  data: TrainingData & LabelSource & { readonly domain: Domain },
  settings: AutoOptions,
  options: FitOptions,
): Promise<Outcome> {
  if ('design' in data && data.design)
    throw new InputError('auto chooses its own design. Limit it with maxLabels.', { field: 'design' });
  const { seed, count } = heldOutSettings({
    seed: options.seed,
    count: options.heldOutCount ?? VALIDATION_POINTS,
  });
  const stream = (k: number): number => (seed % STREAM) + k * STREAM;
  const isAsked = settings.targetError !== undefined || settings.seconds !== undefined;
  const most = settings.maxLabels ?? (isAsked ? BUDGETS.exact : BUDGETS.unasked);
  const labeller = new Labeller(data.domain, data, options, most, deadlineAfter(settings.seconds));
  // Scoring and validating take time too.
  const deadline = deadlineAfter(settings.seconds && 0.9 * settings.seconds);

  // With a time budget, a few calls first tell how many more there is time for.
  let noise = await probeNoise(labeller, settings.seconds || most < 500 ? 3 : 16, stream(1));
  if (settings.seconds && labeller.left >= 500) noise = await probeNoise(labeller, 16, stream(1));
  const rounding = ROUNDING * (noise.range || noise.size || 1);
  const asked =
    settings.targetError ?? (settings.seconds ? undefined : DEFAULT_TARGET * noise.range + rounding);
  const isExact = noise.independent <= (asked ?? 1e-5 * noise.range + rounding) / NOISE_BELOW_LARGEST;
  const metric = settings.metric ?? (isExact ? 'maxError' : 'rmse');
  const targetError = isAsked || isExact ? asked : Math.max(asked!, noise.independent / 3);
  const target = targetError ?? rounding;
  labeller.keepsErrors = !isExact;
  if (!isExact) labeller.most = settings.maxLabels ?? Math.min(most, BUDGETS.noisy);

  const fewestReplicates = isExact ? 1 : 2;
  const share = (part: number, usual: number): number =>
    Math.max(4, Math.min(usual, Math.floor((part * labeller.left) / fewestReplicates)));
  const validationPoints = options.heldOutCount ?? share(0.2, count);
  const reserve = isExact
    ? validationPoints
    : Math.max(2 * validationPoints, Math.floor(0.3 * labeller.left));
  const judge = new Judge(labeller, stream(2));
  await judge.draw(share(0.12, JUDGING_POINTS), fewestReplicates);
  labeller.reserved = data.heldOut ? 0 : reserve;

  const names = Object.keys(data.domain);
  const shape: Shape =
    isExact && shapeLabels(names.length) < labeller.left / 4
      ? await probeShape(labeller, noise.range, stream(3))
      : { warps: byName(names, () => 'linear'), isSmooth: false };
  const pool = new Pool(labeller, stream(4));
  const quiet = target / (metric === 'rmse' ? 2 : NOISE_BELOW_LARGEST);
  const replicatesNeeded = isExact ? 1 : Math.max(2, Math.ceil((noise.independent / quiet) ** 2));
  const confirmingPoints = 2 * validationPoints;
  const race = new Race(
    tracksFor(
      { ...shape, labeller, pool, isExact, tolerance: MARGIN * target, deadline, seed: stream(5) },
      settings,
    ),
    { labeller, pool, judge, metric, target, isExact, replicatesNeeded, confirmingPoints, deadline },
    options,
  );
  const stopped = await race.run();
  const { winner, leaderboard } = race;
  if (!winner) {
    throw new InputError(
      `No learner could fit this pricer. Allow more labels, time or learners.${race.refusals.reason}`,
      {
        field: settings.learners ? 'learners' : 'maxLabels',
      },
    );
  }

  // Four times the judge's points see as sharply with half of its replicates.
  const replicates = Math.max(
    fewestReplicates,
    Math.min(judge.replicates >> 1, Math.floor(reserve / validationPoints)),
  );
  const heldOut =
    data.heldOut ??
    (await labeller.averaged(checkPoints(labeller, validationPoints, seed), replicates, 'validation'));
  return {
    fit: await finished(winner, { ...data, heldOut }, options),
    metric,
    targetError,
    stopped,
    labels: labeller.used,
    labelNoise: isExact ? noise.reported || undefined : (noise.reported ?? noise.independent),
    sharesNoise: isExact && !data.heldOut,
    leaderboard,
  };
}
