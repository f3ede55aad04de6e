// A policy network trained by the gradient of the simulated cost (Han and E, 2016).
import {
  add,
  discontinuities,
  div,
  eq,
  floor,
  gather,
  loop,
  mul,
  parameter,
  row,
  SCALAR,
} from '@kolmo/kernel';
import { slice, square, stack, stopGradient, sub, sum, toInt, toReal, type Expr } from '@kolmo/kernel';
import { InputError, refuse } from '@kolmo/kernel/errors';
import { pauser } from '@kolmo/kernel/pause';
import { dependsOn } from '@kolmo/sde/engine';
import { NotFiniteError, cosine, defineObjective, Trainer, variable, type BoundNetwork } from '@kolmo/nn';
import * as z from 'zod';
import type { Dynamics } from '../dynamics.js';
import type { Layout, Named } from '../layout.js';
import { Policy } from '../policy.js';
import { MEAN, riskLoss, riskOf } from '../risk.js';
import { controlsOf, inputsOf, NetworkRule, scalingValues } from '../rules/network.js';
import { ARITHMETIC } from '../simulator.js';
import { pilot, PILOT_PATHS, PILOT_STREAM, startingRule } from './pilot.js';
import { networkFields, stillImproving, type Learned, type Task } from './task.js';
import { WorstCase } from './worst-case.js';

export const directSchema = z.strictObject({ type: z.literal('direct'), ...networkFields });

/**
 * A control beyond its bound has no gradient, so a pull, in deviations of the cost, brings it back. The pull is firm
 * while long steps overshoot, and slight later, when a control that belongs on its bound should rest there.
 */
const pullAt = (progress: number): number => 0.002 + 0.5 * Math.max(1 - 2 * progress, 0) ** 2;
/** Short paths are cheap, and say less about each control. */
const batchFor = (steps: number): number => 2 ** Math.min(Math.max(15 - Math.ceil(Math.log2(steps)), 8), 11);
/** Costs further from 1 than this, such as powers of a large wealth, have gradients beyond float32's range. */
const FLOAT32_SPREAD = 1e15;
const CHECKS = 12;
const CHECK_PATHS = 2048;

/** Why the gradient of a path's cost is not the gradient of its mean, if it is not. */
export function whyNotDifferentiable(dynamics: Dynamics): string | undefined {
  const { view, process } = dynamics;
  if (process.step) return 'a step function has no derivative';
  const symbols = (layout: Layout): Named =>
    Object.fromEntries(
      layout.entries.map(({ name, length }) => [name, parameter(`probe.${name}`, length || undefined)]),
    );
  const [state, controls, k] = [symbols(view.state), symbols(view.controls), parameter('k')];
  const { next, cost } = dynamics.step(k, state, controls, dynamics.draw(0, { path: row() }));
  // Only states that the controls can move matter.
  const moved = new Set(Object.values(controls));
  for (let before = 0; before < moved.size;) {
    before = moved.size;
    for (const name of Object.keys(state)) if (dependsOn(next[name], [...moved])) moved.add(state[name]);
  }
  const outputs = [...Object.values(next), cost, dynamics.terminal(state), view.observe(k, state)];
  return discontinuities(outputs, [...moved]).length > 0
    ? 'the state or an amount jumps as a control moves, and a gradient would miss the jumps'
    : undefined;
}

function pathCost(
  dynamics: Dynamics,
  actor: BoundNetwork,
  path: Expr,
  parameters: Named,
): { cost: Expr; excess: Expr } {
  const { view, process } = dynamics;
  const end = loop({
    count: process.steps,
    state: { state: view.start(dynamics.draw(-1, { path }), parameters), cost: 0, excess: 0 },
    step({ state, cost, excess }, k) {
      const wanted = controlsOf(
        view,
        actor(inputsOf(view, view.clock(k).t, view.observe(k, state), 'policy')),
      );
      const controls = view.constrain(k, state, wanted);
      const moved = dynamics.step(k, state, controls, dynamics.draw(k, { path }), parameters);
      const beyond = div(sub(wanted, stopGradient(view.controls.pack(controls))), stack(view.reaches));
      return { state: moved.next, cost: add(cost, moved.cost), excess: add(excess, sum(square(beyond))) };
    },
  });
  return {
    cost: add(end.cost, dynamics.terminal(end.state, parameters)),
    excess: div(end.excess, process.steps),
  };
}

/** Row r follows path ⌊r / count⌋ in scenario r mod count, so that all scenarios meet the same noise. */
function scenarioOfRow({ process, parameters }: Dynamics): { path: Expr; scenario: Expr; parameters: Named } {
  const { scenarios } = process;
  if (!scenarios) return { path: row(), scenario: toInt(0), parameters };
  const path = toInt(floor(div(add(toReal(row()), 0.5), scenarios.length)));
  const scenario = sub(row(), mul(path, toInt(scenarios.length)));
  const varied = Object.entries(parameters).map(([name, symbol]) => {
    if (!scenarios.some((each) => Object.hasOwn(each, name))) return [name, symbol];
    const table = stack(scenarios.flatMap((each) => each[name] ?? process.parameters![name]));
    const { length } = symbol;
    return [
      name,
      length === SCALAR ? gather(table, scenario) : slice(table, mul(scenario, toInt(length)), length),
    ];
  });
  return { path, scenario, parameters: Object.fromEntries(varied) as Named };
}

/** The trainer's advice speaks of data and clipping, which a process does not have. */
function explained(cause: unknown): never {
  if (!(cause instanceof NotFiniteError)) throw cause;
  const what = "A path's total or its gradient is not finite under controls that training tried";
  throw new InputError(`${what}. ${ARITHMETIC}, and give the controls a min and a max.`, {}, { cause });
}

export async function solveDirect(task: Task, method: z.output<typeof directSchema>): Promise<Learned> {
  const { simulator, seed } = task;
  const { dynamics, options } = simulator;
  const { view, process } = dynamics;
  const obstacle = whyNotDifferentiable(dynamics);
  if (obstacle) refuse('method', `cannot be direct: ${obstacle}. Use actor-critic or bellman`);
  const { iterations = 1000, batch = batchFor(process.steps), rate = 0.01 } = method;
  const { risk = MEAN, scenarios = [{}] } = process;
  const count = scenarios.length;

  const { scaling, spread } = await pilot(task);
  const first = startingRule(task, method, scaling);
  const policy = new Policy(view, first);
  const levels: number[] = [];
  for (const scenario of scenarios) {
    const paths = { rows: PILOT_PATHS, seed, stream: PILOT_STREAM, scenario };
    const costs = await simulator.follow(paths, (k, state) =>
      policy.decideBatch(k * view.dt, state, options),
    );
    levels.push(riskOf(risk, costs).level);
  }

  const objective = defineObjective({
    parts: { ...first.model.parts, shift: variable({ length: count, rate: 3 }) },
    loss({ actor, shift }) {
      const { path, scenario, parameters } = scenarioOfRow(dynamics);
      const { cost, excess } = pathCost(dynamics, actor, path, parameters);
      const unit = parameter('spread');
      const level = gather(add(parameter('levels', count), mul(unit, shift)), scenario);
      const loss = riskLoss(risk, cost, level);
      const shares = scenarios.map(
        (_, j) => [`risk${j}`, mul(count, toReal(eq(scenario, j)), loss)] as const,
      );
      const weight = mul(count, gather(parameter('weights', count), scenario));
      return {
        loss: add(mul(weight, div(loss, unit)), mul(parameter('pull'), excess)),
        ...Object.fromEntries(shares),
      };
    },
  });
  const start = new Float64Array(objective.size);
  start.set(first.model.weights);
  const trainer = new Trainer(objective, {
    ...options,
    ...(Math.max(spread, 1 / spread) > FLOAT32_SPREAD && { precision: options.precision ?? 'float64' }),
    seed,
    start,
    steps: iterations,
    rate: cosine(rate),
    beta2: 0.99,
    clip: 10,
  });
  const worst = new WorstCase(count);
  const parameters = {
    ...dynamics.values,
    ...scalingValues(first.scaling, 'policy'),
    spread,
    pull: 0,
    levels,
    weights: worst.weights,
  };
  const risksIn = ({ metrics }: { metrics: Readonly<Record<string, number>> }): number[] =>
    scenarios.map((_, j) => metrics[`risk${j}`]);

  const history: number[] = [];
  const check = async (): Promise<number> =>
    history.push(Math.max(...risksIn(await trainer.measure({ rows: CHECK_PATHS * count, parameters }))));
  const pause = pauser(options.signal);
  for (let done = 0; done < iterations; done++) {
    if (done % Math.ceil(iterations / CHECKS) === 0) await check();
    parameters.pull = pullAt(done / iterations);
    const rows = 2 * Math.ceil(batch / 2) * count;
    worst.update(risksIn(await trainer.step({ rows, parameters }).catch(explained)));
    task.report(done + 1, iterations);
    await pause();
  }
  await check();
  const model = { parts: first.model.parts, weights: trainer.weights.slice(0, first.model.weights.length) };
  const warnings = stillImproving(history, (0.1 * spread) / Math.sqrt(CHECK_PATHS));
  return { rule: new NetworkRule(view, model, first.scaling), history, warnings };
}
