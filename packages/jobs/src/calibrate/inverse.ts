// A file's days through a learned inverse: one that was saved, or one that is trained on them.
import type { HistoryDay } from '@kolmo/calibration';
import { calibrateWithInverse, loadInverse, rollInverse, trainInverse } from '@kolmo/calibration/learned';
import type {
  InverseEntry,
  InverseRequest,
  LearnedInverse,
  RollingRequest,
} from '@kolmo/calibration/learned';
import { InputError } from '@kolmo/kernel/errors';
import { during, type JobOptions } from '../options.js';
import { refuseGiven, type CalibrateSettings } from './settings.js';

export interface InverseFitter {
  readonly model: string;
  /** Of the swaps that a saved inverse was trained on. */
  readonly every?: string | undefined;
  /** The entries are those of the last days: the ones before were trained on. */
  readonly fit: (days: readonly HistoryDay[]) => Promise<InverseEntry[]>;
}

async function savedInverse(
  { fit = {}, inverse: settings = {} }: CalibrateSettings,
  options: JobOptions,
): Promise<InverseFitter> {
  const { file, polish } = settings;
  const { model, sensitivities, weights, minExpiry, maxExpiry, fixed, bounds } = fit;
  const { trainUntil, retrain, window, generator, samples, save } = settings;
  const training = { saveInverse: save, trainUntil, retrain, window, generator, samples };
  const minimised = { loss: fit.loss, robust: fit.robust, fix: fixed, bound: bounds };
  refuseGiven({ ...training, ...minimised }, 'training, and --inverse uses one as it was trained');
  const inverse = await loadInverse(file!.contents as Uint8Array, {
    name: file!.name,
    model: model as never,
  });
  const shared = { polish, sensitivities, weights, minExpiry, maxExpiry, seed: options.seed };
  return {
    model: inverse.model,
    every: (inverse.settings.conventions as { every?: string } | undefined)?.every,
    fit: (days) =>
      calibrateWithInverse(inverse as LearnedInverse, days, { ...shared, ...during('Calibrating', options) }),
  };
}

function newInverse(
  { fit = {}, inverse: settings = {} }: CalibrateSettings,
  options: JobOptions,
): InverseFitter {
  const { trainUntil: until, retrain, window, generator, samples, polish, save } = settings;
  const { model = 'heston', start: _, optimiser: __, sensitivities, ...problem } = fit;
  if (until === undefined && !save)
    throw new InputError('A learned inverse needs one of --inverse, --save-inverse and --train-until.');
  if (until === undefined) refuseGiven({ retrain }, 'a study through time, which starts at --train-until');
  const shared = { ...problem, model, window, generator, samples, seed: options.seed };
  const request = { ...shared, ...during('Training the inverse', options) };
  return {
    model,
    async fit(days) {
      if (until !== undefined) {
        const rolling = { ...request, days, until, retrain, polish, sensitivities };
        const { days: entries, inverses } = await rollInverse(rolling as RollingRequest);
        await save?.(inverses.at(-1)!);
        return entries;
      }
      const inverse = await trainInverse({ ...request, days } as InverseRequest);
      await save!(inverse);
      return calibrateWithInverse(inverse, days, {
        polish,
        sensitivities,
        ...during('Calibrating', options),
      });
    },
  };
}

export async function inverseFitter(
  settings: CalibrateSettings,
  options: JobOptions,
): Promise<InverseFitter> {
  const { fit: { start, optimiser } = {}, pull, inverse, pricer: { check, ...pricer } = {} } = settings;
  refuseGiven({ start, optimiser, pull, ...pricer, noCheck: check }, 'a search without a learned inverse');
  return inverse?.file ? savedInverse(settings, options) : newInverse(settings, options);
}
