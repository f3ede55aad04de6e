// Designs that grow: fit, score candidates by what is left to learn there, label the best, and fit again.
import { InputError } from '@kolmo/kernel/errors';
import { quote } from '@kolmo/kernel/messages';
import { checkSettings, wholeNumber } from '@kolmo/kernel/settings';
import { mostUncertain, pickSpread, type Acquisition } from './acquisition.js';
import { heldOutSettings, MOST_POINTS } from './designs.js';
import { axesOf, type Columns, type Domain } from './domain.js';
import { collect, isSource, joinSamples, type Sample } from './labels.js';
import { finished, type FitOptions, type Learner, type TrainingData } from './learner.js';
import { designPoints, replicated, type Design } from './space-filling.js';
import { rowKeys, rowsWhere } from './split.js';
import type { Surrogate } from './surrogate.js';

export interface SequentialOptions {
  /** Points labelled before the first fit. Default: a third of `design.count`. */
  readonly start?: number;
  /** Fits between which the other points are added. Default 6. */
  readonly rounds?: number;
  /** Default `mostUncertain`. */
  readonly acquisition?: Acquisition;
}

const DEFAULT_POINTS = 256;
/** Candidates for each point to add, within the bounds below. */
const CHOICE = 16;
const [FEWEST_CANDIDATES, MOST_CANDIDATES] = [1024, 20_000];

/**
 * Lets a learner choose where to call the pricer. `data.design` gives the number of points in all, their replicates,
 * and how the first points and the candidates are spread.
 */
export function sequential(learner: Learner, settings: SequentialOptions = {}): Learner {
  checkSettings('sequential', settings, ['start', 'rounds', 'acquisition']);
  const { acquisition = mostUncertain } = settings;
  const rounds = wholeNumber('rounds', settings.rounds ?? 6, 1, 1000);
  if (typeof acquisition !== 'function')
    throw new InputError(`acquisition must be a function, got ${quote(acquisition)}.`, {
      field: 'acquisition',
    });
  if (learner.design) throw new InputError(`A ${learner.kind.name} learner picks its own points.`);

  async function fit(data: TrainingData, options: FitOptions = {}): Promise<Surrogate> {
    if (typeof data !== 'object' || data === null || !isSource(data)) return learner.fit(data, options);
    const { domain, design: given } = data as { domain: Domain; design?: Partial<Design> };
    const { count = DEFAULT_POINTS, replicates = 1, ...design } = given ?? {};
    const axes = axesOf(domain);
    const { seed } = heldOutSettings({ seed: design.seed ?? options.seed });
    wholeNumber('design.count', count, 2, MOST_POINTS);
    wholeNumber('design.replicates', replicates, 1, Math.floor(MOST_POINTS / count));
    const start = wholeNumber('start', settings.start ?? Math.ceil(count / 3), 1, count);
    const label = (points: Columns): Promise<Sample> =>
      collect(axes, data, () => replicated(points, replicates), 'training', options);
    const fitTo = (rows: Sample): Promise<Surrogate> =>
      learner.fit<string>({ domain, ...rows }, { ...options, heldOutShare: 0 });

    let sample = await label(await designPoints(domain, { ...design, count: start, seed }));
    for (let round = 0; round < rounds; round++) {
      const batch = Math.ceil((count - sample.values.length / replicates) / (rounds - round));
      if (batch === 0) break;
      const choice = Math.max(FEWEST_CANDIDATES, Math.min(CHOICE * batch, MOST_CANDIDATES), 2 * batch);
      // A grid would offer the same candidates in every round.
      const type = design.type === 'grid' ? undefined : design.type;
      const inputs = await designPoints(domain, { ...design, type, count: choice, seed: seed + round + 1 });
      const scores = acquisition({ inputs, ...(await opinionOf(fitTo, sample, inputs, seed)) });
      sample = joinSamples(sample, await label(pickSpread(axes, inputs, scores, batch, sample.inputs)));
    }
    return finished(await fitTo(sample), data, options);
  }
  return { kind: learner.kind, usesGradients: learner.usesGradients, fit: fit as Learner['fit'] };
}

/** A learner without an uncertainty of its own is as unsure as its fits to two halves of the rows differ. */
async function opinionOf(
  fitTo: (rows: Sample) => Promise<Surrogate>,
  sample: Sample,
  inputs: Columns,
  seed: number,
): Promise<{ means: Float64Array; deviations: Float64Array }> {
  const whole = await fitTo(sample);
  const means = whole.predictBatch(inputs).values;
  if (whole.hasUncertainty) return { means, deviations: whole.uncertaintyBatch(inputs).values };
  const keys = rowKeys(Object.values(sample.inputs), seed);
  const middle = keys.toSorted()[keys.length >> 1];
  const half = async (isLow: boolean): Promise<Float64Array> =>
    (await fitTo(rowsWhere(sample, (row) => keys[row] < middle === isLow))).predictBatch(inputs).values;
  const [low, high] = [await half(true), await half(false)];
  return {
    means,
    deviations: means.map((value, row) => Math.hypot(low[row] - value, high[row] - value) / 2),
  };
}
