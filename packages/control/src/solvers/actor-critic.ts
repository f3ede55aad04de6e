// The simulator is only ever stepped. The actor's gradient is the difference between two nudged controls that meet the
// same noise, each judged by its cost plus the critic's cost to go.
import { add, column, defineKernel, dot, mul, repeatedRun, square, sub, sum } from '@kolmo/kernel';
import { pauser } from '@kolmo/kernel/pause';
import { rowsAt, joined, deviationOf, rootMeanSquare } from '@kolmo/math';
import { seededUniform } from '@kolmo/math/seeded';
import { bind, cosine, defineObjective, parametersOf, Trainer } from '@kolmo/nn';
import * as z from 'zod';
import { controlsOf, NetworkRule, scalingValues } from '../rules/network.js';
import type { Batch, Simulator, Step } from '../simulator.js';
import { Critic, onColumns, type Rollout } from './critic.js';
import { pilot, PILOT_STREAM, startingRule } from './pilot.js';
import { checkRecursive, networkFields, stillImproving, type Learned, type Task } from './task.js';

export const actorCriticSchema = z.strictObject({
  type: z.literal('actor-critic'),
  ...networkFields,
  exploration: z.number().positive().max(1).optional(),
});

const UPDATES_A_ROLLOUT = 20;
/** Brings back a control beyond its bound, where nudges change nothing. */
const PULL = 0.02;
const CHECKS = 10;

type Actor = (k: Step, state: Float64Array) => Promise<Float64Array>;

async function rolledOut(
  simulator: Simulator,
  batch: Batch,
  act: Actor,
  nudge: (at: number) => number,
): Promise<Rollout> {
  const { process } = simulator.dynamics;
  const { rows } = batch;
  const [states, nexts, costs]: Float64Array[][] = [[], [], []];
  let state = await simulator.start(batch);
  for (let k = 0; k < process.steps; k++) {
    const wanted = (await act(k, state)).map((control, at) => control + nudge(at));
    const { next, cost, onward } = await simulator.stepBothWays(batch, k, state, wanted);
    states.push(state);
    nexts.push(next);
    costs.push(cost);
    state = onward;
  }
  const k = new Float64Array(process.steps * rows).map((_, row) => Math.floor(row / rows));
  return { paths: rows, k, state: joined(states), next: joined(nexts), cost: joined(costs) };
}

/** The slope of the cost to go by the actor's outputs, and the outputs that would give the controls as they were applied. */
async function slopesAt(
  critic: Critic,
  { seed, stream }: Omit<Batch, 'rows'>,
  { k, state, wanted, nudges }: Record<'k' | 'state' | 'wanted' | 'nudges', Float64Array>,
): Promise<{ slope: Float64Array; applied: Float64Array }> {
  const { simulator } = critic;
  const { view } = simulator.dynamics;
  const { size } = view.controls;
  // Four rows for each: nudged up under a draw and its mirror, then down under the same two.
  const rows = 4 * k.length;
  const [source, shift] = [new Int32Array(rows), new Float64Array(rows)];
  for (let row = 0; row < rows; row++) [source[row], shift[row]] = [row >> 2, -(row & 2)];
  const tried = rowsAt(wanted, size, source);
  for (let row = 0; row < rows; row++)
    for (let j = 0; j < size; j++)
      tried[row * size + j] += (1 - (row & 2)) * nudges[(row >> 2) * size + j] * view.reaches[j];
  const steps = rowsAt(k, 1, source);
  const moved = await simulator.step(
    { rows, seed, stream, shift },
    steps,
    rowsAt(state, view.state.size, source),
    tried,
  );
  const [now, later] = [
    await critic.costToGo(k, state),
    await critic.costToGo(
      steps.map((step) => step + 1),
      moved.next,
    ),
  ];

  const [slope, applied] = [new Float64Array(wanted.length), new Float64Array(wanted.length)];
  for (let row = 0; row < rows; row++) {
    const rise = (1 - (row & 2)) * critic.surprise(moved.cost[row] + later[row] - now[row >> 2]);
    for (let j = 0, at = (row >> 2) * size; j < size; j++, at++) {
      slope[at] += rise / (4 * nudges[at]);
      applied[at] += (moved.controls[row * size + j] - view.middles[j]) / (4 * view.reaches[j]);
    }
  }
  return { slope, applied };
}

export async function solveActorCritic(
  task: Task,
  method: z.output<typeof actorCriticSchema>,
): Promise<Learned> {
  checkRecursive(task, method.type, ['mean', 'entropic']);
  const { simulator, seed } = task;
  const { view, process } = simulator.dynamics;
  const { iterations = 1500, batch = 256, rate = 0.01, exploration = 0.1 } = method;
  const { size } = view.controls;
  const { scaling, spread } = await pilot(task);
  const first = startingRule(task, method, scaling);
  const { parts, weights } = first.model;
  const values = { ...view.values, ...scalingValues(first.scaling, 'policy') };

  const training = { ...simulator.options, seed, steps: iterations, beta2: 0.99 };
  const critic = new Critic(simulator, spread, values, method, { ...training, rate: cosine(rate) });
  const objective = defineObjective({
    parts,
    loss({ actor }) {
      const outputs = onColumns(view, actor);
      return add(
        dot(column('slope', size), outputs),
        mul(PULL, sum(square(sub(outputs, column('applied', size))))),
      );
    },
  });
  // The actor moves more slowly than the critic that judges it.
  const actor = new Trainer(objective, { ...training, start: weights, rate: cosine(rate / 3) });
  const kernel = defineKernel({ outputs: { wanted: controlsOf(view, onColumns(view, bind(parts).actor)) } });
  const runActor = repeatedRun(kernel, { precision: 'float32', ...simulator.options });
  const parameters = { ...values, ...parametersOf(actor) };
  const act: Actor = async (k, state) =>
    (await runActor({ rows: state.length / view.state.size, columns: { k, state }, parameters })).outputs
      .wanted;

  const uniform = seededUniform(seed);
  const nudge = (): number => (uniform() < 0.5 ? -exploration : exploration);
  const paths = 2 * Math.max(Math.ceil((batch * UPDATES_A_ROLLOUT) / process.steps / 2), 64);
  const pause = pauser(simulator.options.signal);
  const estimates: number[] = [];
  let [rollout, stream, slopeSize]: [Rollout | undefined, number, number] = [undefined, PILOT_STREAM, 0];
  for (let done = 0; done < iterations; done++) {
    if (!rollout || done % UPDATES_A_ROLLOUT === 0) {
      const explore = (at: number): number => (2 * uniform() - 1) * exploration * view.reaches[at % size];
      rollout = await rolledOut(simulator, { rows: paths, seed, stream: ++stream }, act, explore);
      estimates.push(await critic.read(rollout));
    }
    const { length } = rollout.k;
    const rows = new Int32Array(batch).map(() => Math.floor(uniform() * length));
    const [k, state] = [rowsAt(rollout.k, 1, rows), rowsAt(rollout.state, view.state.size, rows)];
    await critic.train(rows, k, state);

    const wanted = await act(k, state);
    const { slope, applied } = await slopesAt(
      critic,
      { seed, stream: ++stream },
      { k, state, wanted, nudges: wanted.map(nudge) },
    );
    slopeSize = Math.max(0.99 * slopeSize, rootMeanSquare(slope));
    const columns = { k, state, applied, slope: slope.map((each) => each / (slopeSize || 1)) };
    await actor.step({ rows: batch, columns, parameters: values });
    task.report(done + 1, iterations);
    await pause();
  }
  const noise = deviationOf(Float64Array.from(estimates.slice(-CHECKS)));
  const rule = new NetworkRule(view, { parts, weights: actor.weights.slice() }, first.scaling);
  return { rule, history: estimates, warnings: stillImproving(estimates, noise) };
}
