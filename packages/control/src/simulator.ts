// Many paths, one step at a time. Formulas and step functions look alike from here on.
import { add, column, defineKernel, intParameter, row, run, seedParameters, toInt } from '@kolmo/kernel';
import type { Kernel, RunOptions, Runtime } from '@kolmo/kernel';
import { InputError, refuse } from '@kolmo/kernel/errors';
import { rowsAt } from '@kolmo/math';
import type { Dynamics } from './dynamics.js';
import { signOf, type Numbers } from './process.js';

export type Options = Omit<RunOptions, 'onProgress'>;

/** Which paths: equal batches meet equal noise. Stream 0 is for valuation, and solvers use the others. */
export interface Batch {
  readonly rows: number;
  readonly seed: number;
  readonly stream: number;
  readonly firstRow?: number;
  /** Added to each row's number to give its path, so that rows can share their noise. */
  readonly shift?: Float64Array;
  readonly scenario?: Readonly<Record<string, Numbers>>;
}

/** One step for all rows, or one for each. */
export type Step = number | Float64Array;

const named = (k: Step): string => (typeof k === 'number' ? `step ${k}` : 'some step');

/** All arrays are row by row. */
export interface Moved {
  readonly next: Float64Array;
  readonly cost: Float64Array;
  /** As they were applied, within their constraints. */
  readonly controls: Float64Array;
}

export const ARITHMETIC = 'Look for a root or logarithm of a negative number or a division by zero';

function checkFinite(
  values: Float64Array,
  what: string,
  advice = `${ARITHMETIC}, and bound the controls`,
): void {
  for (let i = 0; i < values.length; i++)
    if (!Number.isFinite(values[i])) throw new InputError(`${what} is ${values[i]} on some path. ${advice}.`);
}

export function checkControls(
  controls: Float64Array,
  when: string,
  advice = `${ARITHMETIC}, and for constraints that cannot all be met`,
): Float64Array {
  checkFinite(controls, `A control at ${when}`, advice);
  return controls;
}

export class Simulator {
  runtime!: Runtime;
  readonly #kernels: Readonly<Record<'start' | 'step' | 'observe' | 'terminal', Kernel>>;

  constructor(
    readonly dynamics: Dynamics,
    readonly options: Options,
  ) {
    const { view, process } = dynamics;
    const k = toInt(column('k'));
    const source = { path: add(row(), toInt(column('shift'))), stream: intParameter('stream') };
    const state = view.state.unpack(column('state', view.state.size));
    const chosen = view.constrain(k, state, column('wanted', view.controls.size));
    const noise = dynamics.draw(k, source);
    const { next, cost } = dynamics.step(k, state, chosen, noise);
    const drawn = view.noise.size > 0 ? { noise: view.noise.pack(noise) } : undefined;
    const moved = process.step ? drawn : { next: view.state.pack(next), cost };
    const start = view.start(dynamics.draw(-1, source), dynamics.parameters);
    this.#kernels = {
      start: defineKernel({ outputs: { state: view.state.pack(start) } }),
      step: defineKernel<string>({ outputs: { controls: view.controls.pack(chosen), ...moved } }),
      observe: defineKernel({ outputs: { seen: view.observe(k, state) } }),
      terminal: defineKernel({ outputs: { cost: dynamics.terminal(state) } }),
    };
  }

  async #run(
    kernel: Kernel,
    batch: Batch,
    k: Step,
    given?: Record<string, Float64Array>,
  ): Promise<Record<string, Float64Array>> {
    const { rows, firstRow, seed, stream, scenario, shift = 0 } = batch;
    const columns = { ...given, k, shift };
    const { dynamics } = this;
    const parameters = {
      ...dynamics.values,
      ...(scenario && dynamics.valuesIn(scenario)),
      ...seedParameters(seed),
      stream,
    };
    const { outputs, runtime } = await run(kernel, { rows, firstRow, columns, parameters }, this.options);
    this.runtime = runtime;
    return outputs;
  }

  async start(batch: Batch): Promise<Float64Array> {
    const { state } = await this.#run(this.#kernels.start, batch, 0);
    checkFinite(state, 'The starting state');
    return state;
  }

  async observe(batch: Batch, k: number, state: Float64Array): Promise<Float64Array> {
    const { seen } = await this.#run(this.#kernels.observe, batch, k, { state });
    checkFinite(seen, `An observation at step ${k}`);
    return seen;
  }

  async step(batch: Batch, k: Step, state: Float64Array, wanted: Float64Array): Promise<Moved> {
    checkControls(wanted, named(k));
    const outputs = await this.#run(this.#kernels.step, batch, k, { state, wanted });
    checkControls(outputs.controls, named(k));
    const { next, cost } = this.dynamics.process.step
      ? this.#stepByFunction(batch.rows, k, state, outputs)
      : outputs;
    checkFinite(next, `The state after ${named(k)}`);
    checkFinite(cost, `The running amount of ${named(k)}`);
    return { next, cost, controls: outputs.controls };
  }

  /** Steps each row under a draw and its mirror. `next` and `cost` have both; `onward` has the first's next state. */
  async stepBothWays(
    batch: Batch,
    k: number,
    state: Float64Array,
    wanted: Float64Array,
  ): Promise<Moved & { onward: Float64Array }> {
    const [width, size] = [this.dynamics.view.state.size, this.dynamics.view.controls.size];
    const twice = new Int32Array(2 * batch.rows).map((_, at) => at >> 1);
    const evens = new Int32Array(batch.rows).map((_, at) => 2 * at);
    const moved = await this.step(
      { ...batch, rows: twice.length },
      k,
      rowsAt(state, width, twice),
      rowsAt(wanted, size, twice),
    );
    return {
      ...moved,
      controls: rowsAt(moved.controls, size, evens),
      onward: rowsAt(moved.next, width, evens),
    };
  }

  #stepByFunction(
    rows: number,
    steps: Step,
    state: Float64Array,
    { controls, noise }: Record<string, Float64Array>,
  ): Omit<Moved, 'controls'> {
    const { view, process } = this.dynamics;
    const [next, cost] = [new Float64Array(state.length), new Float64Array(rows)];
    for (let path = 0; path < rows; path++) {
      const k = typeof steps === 'number' ? steps : steps[path];
      const moved = process.step!({
        k,
        t: k * view.dt,
        dt: view.dt,
        state: view.state.read(state, path),
        controls: view.controls.read(controls, path),
        noise: view.noise.read(noise, path),
      });
      view.state.write(next, path, moved?.state, 'step().state');
      // A reward under another name would count as 0.
      for (const key in moved)
        if (key !== 'state' && key !== 'amount')
          refuse(`step().${key}`, 'is not read. Return { state, amount }, with the cost or reward as amount');
      cost[path] = signOf(process) * (moved.amount ?? 0);
    }
    return { next, cost };
  }

  async terminal(batch: Batch, state: Float64Array): Promise<Float64Array> {
    const { cost } = await this.#run(this.#kernels.terminal, batch, 0, { state });
    checkFinite(cost, 'The terminal amount');
    return cost;
  }

  /** Follows `decide` to the end, and gives each path's total cost. */
  async follow(
    batch: Batch,
    decide: (k: number, state: Float64Array) => Float64Array | Promise<Float64Array>,
    visit?: (k: number, state: Float64Array, moved: Moved) => void | Promise<void>,
  ): Promise<Float64Array> {
    const totals = new Float64Array(batch.rows);
    let state = await this.start(batch);
    for (let k = 0; k < this.dynamics.process.steps; k++) {
      const moved = await this.step(batch, k, state, await decide(k, state));
      await visit?.(k, state, moved);
      for (let path = 0; path < totals.length; path++) totals[path] += moved.cost[path];
      state = moved.next;
    }
    const last = await this.terminal(batch, state);
    return totals.map((total, path) => total + last[path]);
  }
}
