import { InputError } from '@kolmo/kernel/errors';
import { centred, gramSync, mean, rootMeanSquare, symmetricEigen, type Matrix } from '@kolmo/math';
import { pauser } from '@kolmo/kernel/pause';
import { checkSettings, oneOf, positiveNumber, wholeNumber } from '@kolmo/kernel/settings';
import { axesOf } from '../domain.js';
import type { FitOptions, Learner, Trained } from '../learner.js';
import { rowKeys } from '../split.js';
import { largestSize } from '../statistics.js';
import { fitTable, type TableTraining } from '../table-fit.js';
import { constrainedWeights, withRoomToBend } from './constraints.js';
import { condition, factorise, LEAST_JITTER, MOST_CENTRES } from './exact.js';
import { gaussianProcessKind } from './graph.js';
import { maximiseLikelihood, type Hyperparameters, type Search } from './likelihood.js';
import { trendMatrix } from './matrices.js';
import { expand, limitsOf, ratesOf, type GaussianProcessOptions } from './options.js';
import { unitOf, type Prior, type Settings } from './process.js';
import { exactPosterior, sparsePosterior, trainedOf, type Posterior } from './saved.js';
import { observationsOf, pickRows, pickSites, sitesOf } from './sites.js';
import { absorb, sparsePrior, spreadCentres } from './sparse.js';
import { TREND_DEGREES, type Trend } from './trend.js';

const [MOST_EXACT_BY_DEFAULT, USUAL_CENTRES] = [2000, 1000];
/** For one fit of many. On labels that noisy, more would cost time and gain nothing. */
const FEW_CENTRES = 256;
/** Sites for the early searches of the likelihood. */
const PILOT_SITES = [256, 512];
/** Sites for a sparse fit's last search, and to pick its centres among. */
const [SEARCH_SITES, CANDIDATE_SITES] = [1000, 20_000];
/** Of the mean variance. A simulation in which no path pays reports an error of 0, and is not exact. */
const LEAST_SHARE = 1e-3;

/** Gaussian-process regression: smooth, with exact Greeks and a standard deviation for each. */
export function gaussianProcess(settings: GaussianProcessOptions = {}): Learner {
  return processLearner(settings, false);
}

/** For comparing learners: it takes its covariance from a rough search on a few of the points. */
export function trialProcess(settings: GaussianProcessOptions): Learner {
  return processLearner(settings, true);
}

function processLearner(settings: GaussianProcessOptions, isTrial: boolean): Learner {
  checkSettings('gaussianProcess', settings, ['covariance', 'trend', 'noise', 'centres', 'constraints']);
  const {
    covariance = 'matern52',
    trend = 'constant',
    noise,
    centres,
    constraints = {},
  } = structuredClone(settings);
  expand(covariance);
  oneOf('trend', trend, Object.keys(TREND_DEGREES) as Trend[]);
  if (noise !== undefined && noise !== 0) positiveNumber('noise', noise);
  if (centres !== undefined) wholeNumber('centres', centres, 1, MOST_CENTRES);
  const checked = { covariance, trend, noise, centres, constraints };
  return {
    kind: gaussianProcessKind,
    async fit(data, options = {}) {
      // A misspelt input is found before any label is paid for.
      if (data?.domain) {
        const axes = axesOf(data.domain);
        limitsOf(constraints, axes);
        for (const factor of expand(covariance).flat()) ratesOf(factor, axes);
      }
      const { isOneOfMany = false } = options;
      const used = isOneOfMany ? { ...checked, centres: centres ?? FEW_CENTRES } : checked;
      // Whoever chooses the centres has chosen the cost, and gets the whole search.
      const isRough = isTrial || (isOneOfMany && centres === undefined);
      return fitTable(gaussianProcessKind, data, options, { points: 256 }, (table) =>
        train(used, table, options, isRough),
      );
    },
  };
}

export function searchOf({ device, threads, executor, signal }: FitOptions): Search {
  return { device, threads, executor, signal, step: pauser(signal) };
}

/** Measured against the largest gap, so that no square overflows. */
function standardising(values: Float64Array): Pick<Settings, 'offset' | 'scale'> {
  const offset = mean(values);
  const gaps = centred(values);
  const reach = largestSize(gaps);
  return {
    offset,
    scale: reach ? reach * rootMeanSquare(gaps.map((gap) => gap / reach)) : Math.abs(offset) || 1,
  };
}

function determinesTrend(prior: Prior, points: Matrix): boolean {
  const moments = gramSync(trendMatrix(prior, points));
  return moments.rows === 0 || symmetricEigen(moments.values).values[0] > 1e-10 * points.rows;
}

async function train(
  given: GaussianProcessOptions &
    Required<Pick<GaussianProcessOptions, 'covariance' | 'trend' | 'constraints'>>,
  table: TableTraining,
  options: FitOptions,
  isTrial: boolean,
): Promise<Trained> {
  const { axes, values } = table;
  const search = searchOf(options);
  const { offset, scale } = standardising(values);
  const template: Hyperparameters = {
    trend: given.trend,
    noise: ((given.noise ?? NaN) / scale) ** 2,
    terms: expand(given.covariance).map((factors) => {
      const fixed = factors.flatMap(({ variance }) => variance ?? []);
      return {
        variance: fixed.length > 0 ? fixed.reduce((a, b) => a * b) / scale ** 2 : NaN,
        factors: factors.map((factor) => ({ family: factor.type, rates: ratesOf(factor, axes) })),
      };
    }),
  };
  const limits = limitsOf(given.constraints, axes).map(({ by, min, max }) => {
    const unit = unitOf(axes, scale, by);
    return { by, min: min && min / unit, max: max && max / unit };
  });

  const sites = sitesOf(axes, table, { offset, scale }, { pools: !given.noise });
  const { rows } = sites.points;
  const typicalNoise = sites.known.reduce((a, b) => a + b) / rows;
  if (given.noise === undefined)
    sites.known.forEach((variance, i) => (sites.known[i] = Math.max(variance, LEAST_SHARE * typicalNoise)));
  const kept = Math.min(rows, given.centres ?? (rows > MOST_EXACT_BY_DEFAULT ? USUAL_CENTRES : rows));
  const keys = rowKeys([sites.targets.map((_, site) => site)], table.seed);
  const shuffled = new Uint32Array(rows).map((_, site) => site).sort((a, b) => keys[a] - keys[b]);
  const searched =
    kept < rows && rows > SEARCH_SITES
      ? pickSites(sites, shuffled.subarray(0, Math.max(SEARCH_SITES, kept)))
      : sites;
  if (!determinesTrend(template, searched.points)) {
    throw new InputError(
      `A ${given.trend} trend needs more distinct points, spread over every input. Add some, or take a lower trend.`,
      { field: 'trend' },
    );
  }
  const pilots = PILOT_SITES.filter((count) => rows > 1.5 * count)
    .map((count) => pickSites(sites, shuffled.subarray(0, count)))
    .filter(({ points }) => determinesTrend(template, points));
  const stages = [...pilots, searched].slice(0, isTrial ? PILOT_SITES.length : undefined);
  const report = (done: number): void => options.onProgress?.({ stage: 'fitting', done, total: 2 });
  report(0);
  const { converged, evaluations, ...prior } = await maximiseLikelihood(template, stages, search, isTrial);
  report(1);

  const data = observationsOf(sites, prior.noise);
  const settings = {
    ...prior,
    offset,
    scale,
    typicalNoise,
    limits,
    isSparse: kept < rows || limits.length > 0,
  };
  const exactly = async (): Promise<Posterior> =>
    exactPosterior(
      data,
      await condition(prior, data, await factorise(prior, data, LEAST_JITTER, search), search),
    );
  const sparsely = async (): Promise<Posterior> => {
    const own = spreadCentres(prior, pickRows(sites.points, shuffled.subarray(0, CANDIDATE_SITES)), kept);
    const centres = limits.length > 0 ? withRoomToBend(prior, own) : own;
    const sparse = await absorb(prior, await sparsePrior(prior, centres, search), data, search);
    return sparsePosterior(sparse, await constrainedWeights(settings, sparse, search));
  };
  const posterior = await (settings.isSparse ? sparsely() : exactly());
  report(2);
  return trainedOf(axes, settings, posterior, { converged, samples: values.length, evaluations });
}
