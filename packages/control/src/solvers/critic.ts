// The cost to go of the present policy: a level for each step plus a network, trained on TD(λ) returns.
import { column, defineKernel, gather, repeatedRun, square, sub, type Expr } from '@kolmo/kernel';
import { rowsAt, mean } from '@kolmo/math';
import {
  bind,
  defineObjective,
  parametersOf,
  Trainer,
  type BoundNetwork,
  type TrainerOptions,
} from '@kolmo/nn';
import { MEAN, riskOf } from '../risk.js';
import { inputsOf, networkFor, type NetworkShape } from '../rules/network.js';
import type { KernelValues } from '../rules/rule.js';
import type { Simulator } from '../simulator.js';
import type { View } from '../view.js';

/**
 * Paths under the present policy, step after step. Each state meets a draw and its mirror, so `next` and `cost` have
 * twice the rows. The mean of the two temporal differences has far less noise than one.
 */
export interface Rollout {
  readonly paths: number;
  readonly k: Float64Array;
  readonly state: Float64Array;
  readonly next: Float64Array;
  readonly cost: Float64Array;
}

/** The share of a return's correction that passes to the step before. */
const LAMBDA = 0.95;
/** An entropic surprise counts for at most e³, or a poor early critic would run away. */
const LARGEST_EXPONENT = 3;

/** A network at the columns `k` and `state`. */
export function onColumns(view: View, network: BoundNetwork): Expr {
  const [k, state] = [column('k'), view.state.unpack(column('state', view.state.size))];
  return network(inputsOf(view, view.clock(k).t, view.observe(k, state), 'policy'));
}

export class Critic {
  readonly #trainer: Trainer;
  readonly #levels: Float64Array;
  readonly #run: ReturnType<typeof repeatedRun>;
  readonly #parameters: KernelValues;
  #targets: Float64Array = new Float64Array(0);

  /** The network's unit is `spread`. `values` are the kernel parameters of the observations and their scaling. */
  constructor(
    readonly simulator: Simulator,
    readonly spread: number,
    readonly values: KernelValues,
    shape: NetworkShape,
    options: TrainerOptions,
  ) {
    const { view, process } = simulator.dynamics;
    const parts = { critic: networkFor(view, 1, shape) };
    const output = (critic: BoundNetwork): Expr => gather(onColumns(view, critic), 0);
    const objective = defineObjective({
      parts,
      loss: ({ critic }) => square(sub(output(critic), column('target'))),
    });
    this.#trainer = new Trainer(objective, options);
    this.#levels = new Float64Array(process.steps);
    const kernel = defineKernel({ outputs: { value: output(bind(parts).critic) } });
    this.#run = repeatedRun(kernel, { precision: 'float32', ...simulator.options });
    this.#parameters = { ...values, ...parametersOf(this.#trainer) };
  }

  /** At the horizon it is the terminal cost itself. */
  async costToGo(k: Float64Array, state: Float64Array): Promise<Float64Array> {
    const { simulator, spread } = this;
    const { view, process } = simulator.dynamics;
    const { outputs } = await this.#run({
      rows: k.length,
      columns: { k, state },
      parameters: this.#parameters,
    });
    const [costs, ended] = [new Float64Array(k.length), [] as number[]];
    for (let row = 0; row < k.length; row++) {
      if (k[row] === process.steps) ended.push(row);
      else costs[row] = this.#levels[k[row]] + spread * outputs.value[row];
    }
    if (ended.length === 0) return costs;
    const last = await simulator.terminal(
      { rows: ended.length, seed: 0, stream: 0 },
      rowsAt(state, view.state.size, ended),
    );
    ended.forEach((row, i) => (costs[row] = last[i]));
    return costs;
  }

  /** A temporal difference, weighted so that its mean is 0 where the critic is right under the process's risk. */
  surprise(difference: number): number {
    const { risk } = this.simulator.dynamics.process;
    if (risk?.type !== 'entropic') return difference;
    return Math.expm1(Math.min(risk.aversion * difference, LARGEST_EXPONENT)) / risk.aversion;
  }

  /** Sets the targets of `train` from these paths, and gives the cost to go at the start. */
  async read({ paths, k, state, next, cost }: Rollout): Promise<number> {
    const { risk = MEAN } = this.simulator.dynamics.process;
    const now = await this.costToGo(k, state);
    const later = await this.costToGo(
      cost.map((_, row) => k[row >> 1] + 1),
      next,
    );
    const corrections = new Float64Array(paths);
    this.#targets = new Float64Array(k.length);
    // Each level is settled before the step before it is looked at, so a change reaches the start at once.
    let change = 0;
    for (let step = this.#levels.length - 1; step >= 0; step--) {
      const [first, pair] = [step * paths, 2 * step * paths];
      const differences = new Float64Array(2 * paths);
      for (let i = 0; i < 2 * paths; i++)
        differences[i] = cost[pair + i] + later[pair + i] + change - now[first + (i >> 1)];
      change = riskOf(risk, differences).level;
      for (let i = 0; i < paths; i++) {
        const surprise =
          (this.surprise(differences[2 * i] - change) + this.surprise(differences[2 * i + 1] - change)) / 2;
        corrections[i] = surprise + LAMBDA * corrections[i];
        this.#targets[first + i] = (now[first + i] + corrections[i] - this.#levels[step]) / this.spread;
      }
      this.#levels[step] += change;
    }
    return mean(now.subarray(0, paths)) + change;
  }

  /** One step on these rows of the rollout that was last read. */
  async train(rows: Int32Array, k: Float64Array, state: Float64Array): Promise<void> {
    const columns = { k, state, target: rowsAt(this.#targets, 1, rows) };
    await this.#trainer.step({ rows: rows.length, columns, parameters: this.values });
  }
}
