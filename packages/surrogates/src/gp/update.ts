import { floatTensor } from '@kolmo/io/model-file';
import { InputError } from '@kolmo/kernel/errors';
import { joined } from '@kolmo/math';
import { readTable, type LabelledTable } from '../labels.js';
import type { FitOptions } from '../learner.js';
import { Surrogate } from '../surrogate.js';
import { constrainedWeights } from './constraints.js';
import { condition, extendFactor, MOST_CENTRES } from './exact.js';
import { gaussianProcessKind } from './graph.js';
import { searchOf } from './learner.js';
import { processOf } from './process.js';
import { exactPosterior, sparsePosterior, trainedOf, unpacked, type Posterior } from './saved.js';
import { observationsOf, sitesOf } from './sites.js';
import { absorb } from './sparse.js';

/**
 * The process conditioned on more rows as well, with its covariance and constraints kept. It has no `validation`
 * until `validate` measures it again.
 */
export async function updateGaussianProcess<Name extends string>(
  surrogate: Surrogate<Name>,
  table: LabelledTable<NoInfer<Name>>,
  options: Pick<FitOptions, 'device' | 'threads' | 'executor' | 'signal'> = {},
): Promise<Surrogate<Name>> {
  if (!(surrogate instanceof Surrogate))
    throw new InputError('updateGaussianProcess takes a Gaussian process from fit or loadSurrogate.');
  const { model } = Surrogate.partsOf(surrogate);
  if (model.kind !== gaussianProcessKind.name) {
    const given =
      model.kind === 'transformed' ? 'has formulas for inputs (withInputs)' : `is a ${model.kind} model`;
    throw new InputError(
      `updateGaussianProcess takes a plain Gaussian process, and this surrogate ${given}. Fit again on the old and new rows together.`,
    );
  }
  const { centres: values, weights, ...settings } = processOf(model);
  const search = searchOf(options);
  const [columns, rows] = [model.domain.length, values.length / model.domain.length];
  const sample = readTable(model.domain, table);
  const sites = sitesOf(model.domain, sample, settings, { pools: false, otherwise: settings.typicalNoise });
  const fresh = observationsOf(sites, settings.noise);
  const old = { factor: unpacked(model, 'factor', rows), jitter: settings.jitter };

  const exactly = async (): Promise<Posterior> => {
    if (rows + fresh.points.rows > MOST_CENTRES)
      throw new InputError(
        `An exact process holds at most ${MOST_CENTRES} points. Fit again to get a sparse one.`,
      );
    const data = {
      points: { values: joined([values, fresh.points.values]), rows: rows + fresh.points.rows, columns },
      targets: joined([floatTensor(model, 'targets', [rows]), fresh.targets]),
      noise: joined([floatTensor(model, 'noise', [rows]), fresh.noise]),
    };
    return exactPosterior(
      data,
      await condition(settings, data, await extendFactor(settings, data, old, search), search),
    );
  };
  const sparsely = async (): Promise<Posterior> => {
    const precision = unpacked(model, 'precision', weights.length);
    const before = {
      ...old,
      centres: { values, rows, columns },
      precision,
      moment: floatTensor(model, 'moment', [weights.length]),
    };
    const sparse = await absorb(settings, before, fresh, search);
    return sparsePosterior(sparse, await constrainedWeights(settings, sparse, search));
  };
  const { converged, samples } = model.diagnostics;
  const posterior = await (settings.isSparse ? sparsely() : exactly());
  const trained = trainedOf(model.domain, settings, posterior, {
    converged,
    samples: samples + sample.values.length,
  });
  return new Surrogate(gaussianProcessKind, { ...model, ...trained, validation: undefined });
}
