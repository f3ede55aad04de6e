import type { Runtime } from '@kolmo/kernel';
import { refuse } from '@kolmo/kernel/errors';
import { quote } from '@kolmo/kernel/messages';
import { wholeNumber } from '@kolmo/kernel/settings';
import { adam, type Adam, type AdamOptions, type AdamState } from './adam.js';
import { batchStatistics } from './batch-norm.js';
import { batchAt, type Batches } from './batches.js';
import { DEFAULT_PREFIX } from './bind.js';
import { chainedSteps, chainLength } from './chain.js';
import { checkRows, meansOf, Runner, type EngineOptions, type Measured, type Rows } from './engine.js';
import { NotFiniteError } from './not-finite.js';
import { MAX_STEPS, VALIDATION_STEP, type Objective } from './objective.js';
import type { Model, Parts } from './parts.js';
import { cosine, type Schedule } from './schedules.js';
import { startingWeights, viewsOf } from './weights.js';

export interface TrainerOptions extends AdamOptions, EngineOptions {
  /** The steps that the schedule spans. Default 1,000. */
  readonly steps?: number;
  /** The learning rate, constant or scheduled. Default `cosine(0.01)`. */
  readonly rate?: number | Schedule;
  /** Weights to start from, such as those of an earlier fit. They are copied. */
  readonly start?: ArrayLike<number>;
}

/** Adam, one step at a time, for loops of your own. It is a model whose weights change in place. */
export class Trainer<P extends Parts = Parts> implements Model<P> {
  readonly parts: P;
  readonly weights: Float64Array;
  readonly steps: number;
  readonly state: AdamState;
  /** What ran the latest step. */
  runtime: Runtime | undefined;
  readonly #objective: Objective<P>;
  readonly #schedule: Schedule;
  readonly #runner: Runner;
  readonly #adam: Adam;
  readonly #tensors: Record<string, Float64Array>;

  constructor(objective: Objective<P>, options: TrainerOptions = {}) {
    const { steps = 1000, rate = cosine(0.01), start, seed = 1 } = options;
    const { parts, size } = objective;
    this.parts = parts;
    this.steps = wholeNumber('steps', steps, 1, MAX_STEPS);
    this.weights = startingWeights(parts, start, seed);
    this.state = {
      step: 0,
      weights: this.weights,
      mean: new Float64Array(size),
      square: new Float64Array(size),
    };
    this.#objective = objective;
    this.#schedule = typeof rate === 'function' ? rate : () => rate;
    this.#runner = new Runner(objective, this.weights, options, steps);
    this.#adam = adam(objective, this.state, options, () => this.#runner.host);
    this.#tensors = viewsOf(objective, this.weights, `${DEFAULT_PREFIX}.`);
  }

  /** Takes a step on these rows, and returns their loss before it. */
  async step(batch: Rows): Promise<Measured> {
    const { stepKernel, norms } = this.#objective;
    const { step } = this.state;
    const rate = this.#rateAt(step);
    const rows = norms.length > 0 ? await this.#withStatistics(batch) : batch;
    const { sums, runtime } = await this.#runner.run(stepKernel, rows, step);
    this.runtime = runtime;
    const measured = meansOf(this.#objective, sums, batch.rows);
    if (!Number.isFinite(measured.loss) || !(await this.#adam.update(sums, batch.rows, rate))) {
      const what = Number.isFinite(measured.loss)
        ? "The loss's gradient is not finite"
        : `The loss is ${measured.loss}`;
      const fix =
        step === 0 ? 'Check the data and the formula' : 'Lower the rate or set clip, and check the data';
      throw new NotFiniteError(`${what} at training step ${step}. ${fix}.`);
    }
    return measured;
  }

  /**
   * Takes from 1 to `most` steps, and returns each one's loss. A processor takes one. A GPU takes many, and keeps the
   * weights and Adam's state in its own memory meanwhile.
   */
  async advance(batches: Batches, most: number): Promise<Measured[]> {
    checkRows('most', most);
    const [objective, runner, { state }] = [this.#objective, this.#runner, this];
    const first = batchAt(batches, state.step);
    // A batch's statistics take passes of their own, with arithmetic between them here.
    const device = objective.norms.length === 0 && runner.keeper(objective.stepKernel, first);
    if (!device) return [await this.step(first)];
    const training = { objective, runner, state, adam: this.#adam, device, batches, first };
    const length = Math.min(most, chainLength(training));
    const rates = Array.from({ length }, (_, k) => this.#rateAt(state.step + k));
    const chained = await chainedSteps(training, rates);
    this.runtime = chained?.runtime ?? this.runtime;
    const measured = chained?.measured ?? [];
    // One step at a time finds the step that failed.
    while (measured.length < length) measured.push(await this.step(batchAt(batches, state.step)));
    return measured;
  }

  #rateAt(step: number): number {
    const rate = this.#schedule(Math.min(step, this.steps - 1), this.steps);
    if (Number.isFinite(rate) && rate >= 0) return rate;
    refuse('rate', `must be 0 or more, got ${quote(rate)} at step ${step}`);
  }

  async #withStatistics(batch: Rows): Promise<Rows> {
    const { step } = this.state;
    const given = (more: Rows['parameters']): Rows => ({
      ...batch,
      parameters: { ...batch.parameters, ...more },
    });
    const found = await batchStatistics(
      this.#objective.norms,
      this.#tensors,
      { rows: batch.rows, isFirst: step === 0 },
      async (kernel, parameters) => (await this.#runner.run(kernel, given(parameters), step)).sums,
    );
    return given(found);
  }

  /** The loss of the present weights, with dropout off. Every call has the same random draws, which no step has. */
  async measure(rows: Rows): Promise<Measured> {
    const { sums } = await this.#runner.run(this.#objective.lossKernel, rows, VALIDATION_STEP);
    return meansOf(this.#objective, sums, rows.rows);
  }
}
