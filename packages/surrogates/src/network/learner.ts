import { decodeModel } from '@kolmo/io/model-file';
import { refuse } from '@kolmo/kernel/errors';
import { list, quote } from '@kolmo/kernel/messages';
import { mean } from '@kolmo/math';
import { checkSettings, oneOf, positiveNumber, wholeNumber } from '@kolmo/kernel/settings';
import type { FitOptions, Learner, Trained } from '../learner.js';
import type { FittedModel } from '../model.js';
import type { Surrogate } from '../surrogate.js';
import { fitTable, type TableTraining } from '../table-fit.js';
import { networkKind } from './graph.js';
import { Losses } from './losses.js';
import { networkOf, weightCount, type SavedNetwork } from './saved.js';
import { NetworkTable, rescaled, scalingOf } from './table.js';
import { byAdam, byGaussNewton, type AdamSettings, type Outcome } from './training.js';
import { UNITS, type NetworkActivation } from './units.js';

const METHODS = { 'gauss-newton': byGaussNewton, adam: byAdam } as const;

export interface NetworkOptions extends AdamSettings {
  /** The width of each hidden layer. By default it follows the number of inputs. */
  readonly hidden?: readonly number[];
  /** Default `softplus`, which is smooth and, like most prices, linear far out. */
  readonly activation?: NetworkActivation;
  /** Networks to train and average. From 2 on, their spread is the `uncertainty`. Default 1. */
  readonly members?: number;
  /** By default Gauss-Newton, where the network and the table are small enough for it. */
  readonly method?: keyof typeof METHODS;
  /** Gauss-Newton steps. Default 150. */
  readonly iterations?: number;
  /** Gauss-Newton stops at this root mean square error on the training labels. Default 2e-5 of their deviation. */
  readonly tolerance?: number;
  /** How much derivative labels count. Default 1; with 0 they are ignored. */
  readonly gradientWeight?: number;
  /** An earlier network surrogate of the same inputs, to continue from. It fixes the layers and members. */
  readonly start?: Pick<Surrogate, 'kind' | 'inputs' | 'toBytes'>;
}

const MOST_UNITS = 4096;
const MOST_STEPS = 2 ** 24;
/** Past these a Gauss-Newton step, whose work is labels × weights², takes too long to be the default. */
const GAUSS_NEWTON = { weights: 1200, work: 1e11 };
const USUAL_TOLERANCE = 2e-5;
/** A fit this close, in the labels' standard deviations, counts as converged though it could still improve. */
const CLOSE_ENOUGH = 1e-3;

function checkOptions(settings: NetworkOptions): void {
  const counts = ['members', 'iterations', 'steps', 'batch'] as const;
  const others = ['hidden', 'activation', 'method', 'tolerance', 'rate', 'gradientWeight', 'start'];
  checkSettings('neuralNetwork', settings, [...counts, ...others]);
  const { hidden = [], activation, method, tolerance = 1, rate = 1, gradientWeight = 0, start } = settings;
  for (const field of counts)
    wholeNumber(field, settings[field] ?? 1, 1, field === 'members' ? 100 : MOST_STEPS);
  if (!Array.isArray(hidden))
    refuse('hidden', `must be a list of widths, like [16, 16], got ${quote(hidden)}`);
  for (const units of hidden) wholeNumber('hidden', units, 1, MOST_UNITS);
  if (activation !== undefined) oneOf('activation', activation, Object.keys(UNITS));
  if (method !== undefined) oneOf('method', method, Object.keys(METHODS));
  positiveNumber('tolerance', tolerance);
  positiveNumber('rate', rate);
  if (gradientWeight !== 0) positiveNumber('gradientWeight', gradientWeight);
  if (start === undefined) return;
  if (start?.kind !== networkKind.name || typeof start.toBytes !== 'function')
    refuse('start', 'must be a surrogate that neuralNetwork fitted');
  const fixed = (['hidden', 'activation', 'members'] as const).find((field) => settings[field] !== undefined);
  if (fixed) refuse(fixed, 'comes from start, so leave it out');
}

function checkStart({ start }: NetworkOptions, names: readonly string[]): void {
  if (!start || JSON.stringify(start.inputs) === JSON.stringify(names)) return;
  refuse(
    'start',
    `has the inputs ${list(start.inputs)}, and the data must too, in that order; got ${list(names)}`,
  );
}

const smallLayers = (inputs: number): number[] =>
  inputs <= 2 ? [12, 12] : inputs <= 4 ? [12, 12, 12] : [16, 16, 12];

type Plan = Required<Pick<NetworkOptions, 'method' | 'hidden' | 'activation' | 'members'>>;

function planOf(
  settings: NetworkOptions,
  earlier: SavedNetwork | undefined,
  inputs: number,
  labels: number,
): Plan {
  const given = earlier?.hidden ?? settings.hidden;
  const size = weightCount(inputs, given ?? smallLayers(inputs));
  const isSmall = size <= GAUSS_NEWTON.weights && labels * size ** 2 <= GAUSS_NEWTON.work;
  const method = settings.method ?? (isSmall ? 'gauss-newton' : 'adam');
  return {
    method,
    hidden: [...(given ?? (method === 'adam' ? [64, 64, 64] : smallLayers(inputs)))],
    activation: earlier?.activation ?? settings.activation ?? 'softplus',
    members: earlier?.members.length ?? settings.members ?? 1,
  };
}

async function trainNetwork(
  settings: NetworkOptions,
  losses: Losses,
  training: TableTraining,
  { device, threads, executor, signal, onProgress }: FitOptions,
): Promise<Trained> {
  checkStart(
    settings,
    training.axes.map(({ name }) => name),
  );
  const { iterations = 150, gradientWeight = 1, steps, batch, rate } = settings;
  const earlier = settings.start && networkOf(decodeModel(settings.start.toBytes()) as FittedModel);
  const scaling = scalingOf(training);
  const { centres, scales, level, spread } = scaling;
  const table = new NetworkTable(training, scaling, gradientWeight);
  const { inputs, rows, labelCount, sloped } = table;
  const { method, hidden, activation, members } = planOf(settings, earlier, inputs, labelCount);
  const size = weightCount(inputs, hidden);
  const tolerance = settings.tolerance === undefined ? USUAL_TOLERANCE : settings.tolerance / spread;

  const outcomes: Outcome[] = [];
  let reported = -1;
  // Constant labels leave nothing to learn.
  for (let member = 0; member < members && spread > 0; member++) {
    const report = (share: number): void => {
      const done = Math.floor((100 * (member + share)) / members);
      if (done > reported && done <= 100)
        onProgress?.({ stage: 'fitting', done: (reported = done), total: 100 });
    };
    outcomes.push(
      await METHODS[method]({
        training,
        table,
        losses,
        shape: { inputs, hidden, activation, hasSlopes: sloped.length > 0 },
        start: earlier?.spread ? rescaled(earlier.members[member], earlier, scaling) : undefined,
        options: { seed: (training.seed % 2 ** 40) * 128 + member, device, threads, executor, signal },
        report,
        iterations,
        tolerance,
        steps,
        batch,
        rate,
      }),
    );
    report(1);
  }
  const weights = new Float64Array(members * size);
  outcomes.forEach((outcome, member) => weights.set(outcome.weights, member * size));
  const isDone = ({ residual, isSettled }: Outcome): boolean =>
    settings.tolerance === undefined ? isSettled || residual <= CLOSE_ENOUGH : residual <= tolerance;
  const average = (field: 'residual' | 'steps'): number =>
    spread > 0 ? mean(Float64Array.from(outcomes, (outcome) => outcome[field])) : 0;
  return {
    tensors: {
      weights: { shape: [members, size], data: weights },
      centres: { shape: [inputs], data: centres },
      scales: { shape: [inputs], data: scales },
    },
    scaling: { hidden, activation, level, spread },
    diagnostics: {
      converged: outcomes.every(isDone),
      samples: rows,
      chosen: {
        method,
        hidden,
        activation,
        steps: average('steps'),
        residual: spread * average('residual'),
        derivatives: sloped.length,
      },
    },
  };
}

/** A dense network, or the mean of several. It trains on derivatives too where the labels have them. */
export function neuralNetwork(settings: NetworkOptions = {}): Learner {
  checkOptions(settings);
  const losses = new Losses();
  return {
    kind: networkKind,
    usesGradients: settings.gradientWeight !== 0,
    async fit(data, options = {}) {
      const names = Object.keys(data?.domain ?? {});
      // Before any label is spent.
      if (names.length > 0) checkStart(settings, names);
      const design = { points: names.length <= 2 ? 1024 : 4096, density: 'edges' } as const;
      return fitTable(networkKind, data, options, design, (training) =>
        trainNetwork(settings, losses, training, options),
      );
    },
  };
}
