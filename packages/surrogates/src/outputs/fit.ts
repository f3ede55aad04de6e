import { InputError } from '@kolmo/kernel/errors';
import { positiveNumber, wholeNumber } from '@kolmo/kernel/settings';
import { rootMeanSquare } from '@kolmo/math/mean';
import { heldOutDesign } from '../designs.js';
import { axesOf, byName, type Columns, type Domain } from '../domain.js';
import { pickSample, type Sample } from '../labels.js';
import { asJson, type FitOptions, type Learner, type TrainingData } from '../learner.js';
import { remembering } from '../remembering.js';
import { designPoints } from '../space-filling.js';
import { Surrogate } from '../surrogate.js';
import { splitTable, unboundedAxes } from '../table-fit.js';
import { summarise } from '../validation.js';
import { principalComponents, scoresOf, type Compression } from './components.js';
import { isOutputsSource, MOST_OUTPUTS, OutputReader, type OutputsData, type OutputsSource } from './data.js';
import { packed, type MultiValidation } from './model.js';
import { MultiSurrogate } from './surrogate.js';

export interface OutputsOptions extends FitOptions, Compression {}

/** Takes the labels of all the outputs to those of one part. */
type Projection = (columns: readonly Float64Array[]) => Float64Array;

interface Plan {
  readonly domain: Domain;
  /** Labels from which to find principal components. */
  pilot(): Promise<readonly Float64Array[]>;
  /** `output` is given if the part is that output itself. */
  dataFor(project: Projection, output?: number): TrainingData;
  readonly heldOut?: readonly Sample[];
}

const PILOT_POINTS = 512;
const valuesOf = (samples: readonly Sample[]): Float64Array[] => samples.map(({ values }) => values);

function planForPricer(
  data: Extract<OutputsData, OutputsSource>,
  reader: OutputReader,
  options: OutputsOptions,
): Plan {
  const { domain, design } = data;
  const labels = remembering(async (points) => valuesOf(await reader.label(data, points, options)));
  const pilot = {
    count: Math.min(PILOT_POINTS, design?.count ?? Infinity),
    density: 'edges' as const,
    ...design,
  };
  return {
    domain,
    pilot: async () => labels(await designPoints(domain, { seed: options.seed, ...pilot })),
    dataFor: (project) => ({
      domain,
      design,
      batchPricer: async (points: Columns) => project(await labels(points)),
    }),
  };
}

function planForTable(
  data: Exclude<OutputsData, OutputsSource>,
  reader: OutputReader,
  { seed, heldOutShare }: OutputsOptions,
): Plan {
  const axes = data.domain ? axesOf(data.domain) : unboundedAxes(data.inputs);
  const samples = reader.table(axes, data);
  const measured =
    data.heldOut && !isOutputsSource(data.heldOut) ? reader.table(axes, data.heldOut)[0] : undefined;
  // Splitting the rows' numbers puts a row on the same side for every output.
  const numbered = {
    domain: data.domain,
    dates: data.dates,
    inputs: samples[0].inputs,
    values: samples[0].values.map((_, row) => row),
  };
  const { domain, training, heldOut, dates } = splitTable(numbered, { seed, heldOutShare }, measured);
  const rows = samples.map((sample) => pickSample(sample, training.values));
  return {
    domain,
    pilot: async () => valuesOf(rows),
    dataFor: (project, output) => ({
      domain,
      dates,
      inputs: training.inputs,
      values: project(valuesOf(rows)),
      standardErrors: output === undefined ? undefined : rows[output].standardErrors,
    }),
    heldOut: heldOut && samples.map((sample) => pickSample(sample, heldOut.values)),
  };
}

function validationOf(
  fit: MultiSurrogate,
  heldOut: readonly Sample[],
  countsCorners: boolean,
): MultiValidation {
  const { values, failures } = fit.predictBatch(heldOut[0].inputs);
  if (failures.length > 0) throw new InputError(failures[0].reason, { field: 'heldOut' });
  const each = fit.outputs.map((name, j) =>
    summarise(axesOf(fit.domain), heldOut[j], values[name], { countsCorners }),
  );
  const worst = each.reduce((best, { maxError }, j) => (maxError > each[best].maxError ? j : best), 0);
  return {
    points: each[0].points,
    maxError: each[worst].maxError,
    rmse: rootMeanSquare(each.map(({ rmse }) => rmse)),
    worstOutput: fit.outputs[worst],
    byOutput: byName(fit.outputs, (j) => each[j]),
  };
}

/**
 * Fits any learner to a function with several outputs: to each of them, or to their principal components. The
 * pricer is called once at a point, however many of the fits ask for it.
 */
export async function fitOutputs<Name extends string, Output extends string = string>(
  learner: Learner,
  data: OutputsData<Name, Output>,
  options: OutputsOptions = {},
): Promise<MultiSurrogate<Name, Output>> {
  const given = data as OutputsData;
  const { components, componentTolerance, details, onProgress, ...fitOptions } = options;
  if (components !== undefined) wholeNumber('components', components, 1, MOST_OUTPUTS);
  if (componentTolerance !== undefined) positiveNumber('componentTolerance', componentTolerance);
  if (typeof given !== 'object' || given === null || !(isOutputsSource(given) || 'inputs' in given))
    throw new InputError('fitOutputs needs a table (inputs and outputs), or a domain and a pricer.');
  const stored = asJson(details);
  const reader = new OutputReader();
  const heldOutShare = given.heldOut || learner.design ? 0 : options.heldOutShare;
  const plan = isOutputsSource(given)
    ? planForPricer(given, reader, options)
    : planForTable(given, reader, { ...options, heldOutShare });

  const check = given.heldOut ?? (isOutputsSource(given) ? given : undefined);
  const fresh = (): Columns =>
    heldOutDesign(plan.domain, { seed: options.seed, count: options.heldOutCount });
  const isLabelled = check !== undefined && isOutputsSource(check);
  const heldOut = isLabelled
    ? await reader.label(check, fresh(), options)
    : check
      ? reader.table(axesOf(plan.domain), check)
      : plan.heldOut;
  const compresses = components !== undefined || componentTolerance !== undefined;
  const mixing = compresses ? principalComponents(await plan.pilot(), options) : undefined;

  const total = mixing ? mixing.loadings.length / mixing.offsets.length : reader.names.length;
  const fits = [];
  for (let k = 0; k < total; k++) {
    onProgress?.({ stage: 'fitting', done: k, total });
    const project: Projection = (columns) => (mixing ? scoresOf(columns, mixing, k) : columns[k]);
    const measured =
      heldOut && (mixing ? { inputs: heldOut[0].inputs, values: project(valuesOf(heldOut)) } : heldOut[k]);
    const part = { ...plan.dataFor(project, mixing ? undefined : k), heldOut: measured };
    fits.push(Surrogate.partsOf(await learner.fit(part, { ...fitOptions, heldOutShare: 0 })));
  }
  const kinds = fits.map(({ kind }) => kind);
  const model = packed({ outputs: reader.names, parts: fits.map((fit) => fit.model), mixing }, stored);
  const validation = heldOut && validationOf(new MultiSurrogate(model, kinds), heldOut, !isLabelled);
  return new MultiSurrogate({ ...model, validation }, kinds);
}
