// The deep Kolmogorov method (Beck, Becker, Grohs, Jaafari and Jentzen 2018): every batch is newly simulated.
import { add, defineKernel, gradient, mul, parameter, run, square, sub, sum } from '@kolmo/kernel';
import { activate, batchNorm, cosine, defineObjective, dense, initialWeights, network } from '@kolmo/nn';
import { piecewise } from '@kolmo/nn';
import { layoutOf, Trainer, type Activation, type Network, type Objective, type Schedule } from '@kolmo/nn';
import { pauser } from '@kolmo/kernel/pause';
import { drawToCorners, drawUnit, powerOfTwo, roundSeed } from '../sampling.js';
import { labelAt, type Labeller } from './labels.js';
import { approximator, fitAt, fitParameters, networkAt, polynomialAt, type Fit } from './model.js';
import type { Trial } from './trial.js';

export interface Training {
  readonly name: string;
  readonly steps: number;
  readonly batch: number;
  readonly rate: Schedule;
}

const RECORDS = 8;
const WIDE_SHARE = 1 / 16;
/** No input is scaled down further than this, however little it seems to matter. */
const LEAST_SCALE = 0.1;
/** Keeps the level's rows apart from those that fitted the quadratic. */
const LEVEL_FIRST_ROW = 2 ** 30;

export function layered(inputs: number, hidden: readonly number[], activation: Activation): Network {
  const layers = hidden.map((units, k) => dense(units, activation, { gain: k === 0 ? 0.5 : 1 }));
  return network({ inputs, scalar: true, layers: [...layers, dense(1, 'identity', { gain: 0.1 })] });
}

/** `base` with a new network, whose output counts `gain` times. Inputs that move the labels less start smaller. */
export function withNetwork({ steepness, seed }: Labeller, base: Fit, u: Network, gain: number): Fit {
  const steepest = Math.max(...steepness) || 1;
  const scales = steepness.map((slope) => Math.max(Math.sqrt(slope / steepest), LEAST_SCALE));
  return { ...base, network: { parts: { u }, weights: initialWeights({ u }, seed), scales, gain } };
}

/** Enough draws for a label to cost about what the network does. */
export const drawsFor = ({ work }: Labeller, u: Network): number =>
  powerOfTwo((2 * layoutOf({ u }).size) / work, 1, 32);

export const scheduleOf = (peak: number): Schedule => cosine(peak, { end: peak / 300, warmup: 0.03 });

/** The network and schedule of the paper, which takes its labels as they come. */
export function paperPreset(
  { level, spread, seed, equation }: Labeller,
  steps: number,
): { fit: Fit; rate: Schedule } {
  const { size } = equation.box;
  const hidden = [dense(2 * size, 'identity', { bias: false }), batchNorm(), activate('tanh')];
  const layers = [batchNorm(), ...hidden, ...hidden, dense(1, 'identity', { bias: false }), batchNorm()];
  const parts = { u: network({ inputs: size, scalar: true, layers }) };
  const scales = new Float64Array(size).fill(1);
  const fitted = { parts, weights: initialWeights(parts, seed), scales, gain: 1 / spread };
  return {
    fit: { level, spread, constant: -level / spread, network: fitted },
    rate: piecewise({ [Math.ceil((2 * steps) / 3)]: 1e-5, [Math.ceil(steps / 3)]: 1e-4, 0: 1e-3 }),
  };
}

function objectiveOf(
  labeller: Labeller,
  fit: Fit,
  draws: number,
  isUniform: boolean,
): Objective<{ u: Network }> {
  const { parts } = fit.network!;
  return defineObjective({
    parts,
    loss({ u }) {
      const { box, forward } = labeller.equation;
      const unit = isUniform ? drawUnit(box.size) : drawToCorners(box.size, forward.dimension, WIDE_SHARE);
      const [label, base] = [labelAt(labeller, unit, draws), polynomialAt(fit, unit)];
      const output = networkAt(parts.u, u, unit);
      const found = labeller.derivatives ? gradient(output, unit) : { value: output, gradient: undefined };
      const ofValue = square(sub(add(base.value, found.value), label.value));
      const ofSlopes = found.gradient ? sum(square(sub(add(base.slopes, found.gradient), label.slopes))) : 0;
      const loss = add(mul(parameter('weight.value'), ofValue), mul(parameter('weight.slopes'), ofSlopes));
      return { loss, ofValue, ofSlopes };
    },
  });
}

/** Trains the network of a fit. Later calls continue from the fit that they are given, without compiling again. */
export function networkTrainer(
  labeller: Labeller,
  like: Fit,
  { draws, isUniform = false }: { readonly draws: number; readonly isUniform?: boolean },
  trial: Trial,
): (fit: Fit, training: Training) => Promise<Fit> {
  const { size } = labeller.equation.box;
  const objective = objectiveOf(labeller, like, draws, isUniform);
  const approximate = approximator(size, like);
  const { onProgress: _, ...options } = labeller.options;
  let round = 0;
  return async (fit, { name, steps, batch, rate }) => {
    const seed = roundSeed(labeller.seed, round++);
    const trainer = new Trainer(objective, { ...options, seed, steps, rate, start: fit.network!.weights });
    const given = { ...labeller.parameters, ...fitParameters(fit), 'weight.value': 1, 'weight.slopes': 1 };
    const { ofValue, ofSlopes } = (await trainer.measure({ rows: 8 * batch, parameters: given })).metrics;
    // Each kind of label is measured against its own miss. Derivatives say more as the inputs grow in number.
    const weights = {
      'weight.value': 1 / (ofValue || 1),
      'weight.slopes': Math.sqrt(size) / (ofSlopes || 1),
    };
    const rows = { rows: batch, parameters: { ...given, ...weights } };
    const pause = pauser(options.signal);
    const present = (): Fit => ({ ...fit, network: { ...fit.network!, weights: trainer.weights.slice() } });
    const period = Math.ceil(steps / RECORDS);
    for (let step = 0; step < steps;) {
      const { length } = await trainer.advance(rows, Math.min(period - (step % period), steps - step));
      step += length;
      trial.advance(length * batch * draws * labeller.paths, step / steps);
      if (step % period === 0 && step < steps) trial.record(name, approximate(present()));
      await pause();
    }
    return present();
  };
}

/** Sets the constant from new paths: a noisy optimiser leaves it much less exact than a plain mean does. */
export function leveller(
  labeller: Labeller,
  like: Fit,
  draws: number,
  trial: Trial,
): (fit: Fit, rows: number) => Promise<Fit> {
  const unit = drawUnit(labeller.equation.box.size);
  const miss = sub(labelAt({ ...labeller, derivatives: false }, unit, draws).value, fitAt(like, unit));
  const kernel = defineKernel({ sums: { miss } });
  return async (fit, rows) => {
    const parameters = { ...labeller.parameters, ...fitParameters(fit) };
    const { sums } = await run(kernel, { firstRow: LEVEL_FIRST_ROW, rows, parameters }, labeller.options);
    trial.advance(rows * draws * labeller.paths, 1);
    return { ...fit, constant: fit.constant + sums.miss[0] / rows };
  };
}
