// The design of the regression solvers: simulated states, each with a random control (Kharroubi, Langrené and Pham, 2014).
import { run } from '@kolmo/kernel';
import { columnsOf } from '@kolmo/math';
import { seededUniform } from '@kolmo/math/seeded';
import type { Rule } from '../rules/rule.js';
import { PILOT_STREAM, randomControls } from './pilot.js';
import type { Task } from './task.js';

/** The transitions of one step. Each state and control meets a draw and its mirror, so `next` and `cost` have twice the rows. */
export interface Transitions {
  /** Columns: the step, the observations, the controls. */
  readonly features: readonly Float64Array[];
  readonly next: Float64Array;
  /** At the last step it includes the terminal cost. */
  readonly cost: Float64Array;
}

/** What the kernel of a greedy rule gives for these states. */
export async function searched(
  { simulator }: Task,
  rule: Rule,
  k: number,
  state: Float64Array,
): Promise<Record<string, Float64Array>> {
  const { kernel, parameters } = rule.at(k);
  const call = {
    rows: state.length / simulator.dynamics.view.state.size,
    columns: { state },
    parameters: { ...parameters, k },
  };
  return (await run(kernel, call, simulator.options)).outputs;
}

/** With a `guide`, half the paths move as it says, so that the states are dense where a good policy goes. */
export async function transitionsOf(
  task: Task,
  rows: number,
  guide: Rule | undefined,
): Promise<Transitions[]> {
  const { simulator, seed } = task;
  const { view, process } = simulator.dynamics;
  const uniform = seededUniform(seed);
  const single = { rows, seed, stream: PILOT_STREAM + 1 };

  const all: Transitions[] = [];
  let state = await simulator.start(single);
  for (let k = 0; k < process.steps; k++) {
    const wanted = randomControls(view, rows, uniform);
    const { next, cost, controls, onward } = await simulator.stepBothWays(single, k, state, wanted);
    const last =
      k === process.steps - 1 ? await simulator.terminal({ ...single, rows: 2 * rows }, next) : undefined;
    const features = [
      new Float64Array(rows).fill(k),
      ...columnsOf(await simulator.observe(single, k, state), view.observations.size),
      ...columnsOf(controls, view.controls.size),
    ];
    all.push({ features, next, cost: last ? cost.map((own, row) => own + last[row]) : cost });

    const half = { rows: rows >> 1, seed, stream: PILOT_STREAM + 2 };
    const guided = state.subarray(0, half.rows * view.state.size);
    state = onward;
    if (guide)
      state.set(
        (await simulator.step(half, k, guided, (await searched(task, guide, k, guided)).controls)).next,
      );
  }
  return all;
}
