// Small trial runs decide the paths, steps and spots that the tolerance needs. No clock is read, so plans repeat.
import { chebyshev } from '@kolmo/surrogates';
import { FIRST_NODES, INPUT_ERROR, moreNodes, type Nodes } from './fit.js';
import { heldOutCost } from './held-out.js';
import { costOf, type Effort, type Line, type Simulator } from './simulator.js';
import type { Task } from './task.js';

export interface Plan extends Effort {
  readonly tolerance: number;
  readonly nodes: Nodes;
}

const STAGE = 'Planning the simulation';
const TRIAL_PATHS = 20_000;
const FEWEST_PATHS = 2000;
/** Leaves room for the finer steps of the trials and of the held-out runs below the simulation's own limit. */
export const MOST_STEPS = 16_384;

const DEFAULT_TOLERANCE = { ofSpot: 5e-4, ofLargestPrice: 0.01 };
/**
 * Standard errors, as shares of the tolerance. At an eighth, the noise of training and held-out prices together
 * fits into it over five times. Devices that are several times as fast spend part of that gain on accuracy.
 */
const NOISE = { portable: 1 / 8, compiled: 1 / 11 };
/** Also shares of the tolerance. */
const STEP_BIAS = { aim: 0.2, clearlyTooLarge: 0.5 };
/** The share of the budget for the first fit and its validation. The rest is for refining. */
const FIRST_PASS = 0.5;

const largest = (values: ArrayLike<number>): number => Math.max(...Array.from(values, Math.abs));

/** A step should be short beside the time in which the variance reverts, or falls to zero. */
function usualSteps({ model, box }: Task): number {
  const perYear = Math.max(6 * model.kappa, 18 * model.volOfVol);
  return Math.min(Math.max(Math.ceil(perYear * box.maturity[1]), 24), MOST_STEPS);
}

export const passCost = ({ nodes, ...effort }: Omit<Plan, 'tolerance'>): number =>
  nodes.volatility * nodes.maturity * costOf(effort, nodes.spot) + heldOutCost(effort);

/** The price bends most sharply in the spot at the shortest maturity and the lowest volatility. */
async function spotNodes(simulator: Simulator, effort: Effort, tolerance: number): Promise<number> {
  const { volatility, maturity, spot } = simulator.task.box;
  for (let nodes = FIRST_NODES.spot; ;) {
    const [learner, domain] = [chebyshev({ nodes }), { spot }];
    const line = { volatility: volatility[0], maturity: maturity[0], spots: learner.nodes(domain).spot };
    const [{ prices }] = await simulator.price(STAGE, [[line, effort]]);
    const { errorEstimate = 0 } = (await learner.fit({ domain, values: prices })).diagnostics;
    const more = moreNodes('spot', nodes);
    if (errorEstimate <= INPUT_ERROR * tolerance || !more) return nodes;
    nodes = more;
  }
}

/** Raises the steps while four times as many clearly give other prices, taking the bias to fall as 1 / steps. */
async function stepsFor(simulator: Simulator, line: Line, plan: Plan): Promise<number> {
  const { paths, seed, tolerance } = plan;
  for (let { steps } = plan; ;) {
    const runs = [steps, 4 * steps].map((count) => [line, { paths, steps: count, seed }] as const);
    const [coarse, fine] = await simulator.price(STAGE, runs);
    const gap = largest(coarse.prices.map((price, i) => price - fine.prices[i]));
    const noise = Math.SQRT2 * largest(fine.standardErrors);
    if (gap <= Math.max(STEP_BIAS.clearlyTooLarge * tolerance, 3 * noise)) return steps;
    steps = Math.min(Math.ceil(steps * Math.min(gap / (STEP_BIAS.aim * tolerance), 4)), MOST_STEPS);
    if (steps === MOST_STEPS || passCost({ ...plan, steps }) > FIRST_PASS * simulator.budget) return steps;
  }
}

function affordable(plan: Plan, budget: number): Plan {
  const paths = Math.min(plan.paths, (FIRST_PASS * budget) / passCost({ ...plan, paths: 1 }), 1e9);
  return { ...plan, paths: Math.max(1000 * Math.ceil(paths / 1000), FEWEST_PATHS) };
}

export async function planFor(simulator: Simulator, seed: number, given: number | undefined): Promise<Plan> {
  const { task, budget } = simulator;
  const { box, market } = task;
  const { spot: spots } = chebyshev({ nodes: FIRST_NODES.spot }).nodes({ spot: box.spot });
  const lines = box.maturity.map((maturity) => ({ volatility: box.volatility[1], maturity, spots }));
  const trial = { paths: TRIAL_PATHS, steps: usualSteps(task), seed };
  const trials = await simulator.price(
    STAGE,
    lines.map((line) => [line, trial]),
  );

  // A share of the spot says nothing about a product that pays 1, such as a digital.
  const { ofSpot, ofLargestPrice } = DEFAULT_TOLERANCE;
  const largestPrice = largest(trials.map(({ prices }) => largest(prices)));
  const tolerance = given ?? Math.min(ofSpot * market.spot, ofLargestPrice * largestPrice || Infinity);
  const noise = largest(trials.map(({ standardErrors }) => largest(standardErrors)));
  const planAt = (share: number): Plan => {
    const paths = TRIAL_PATHS * (noise / (share * tolerance)) ** 2;
    // Close fixings force more steps than were asked for.
    return affordable({ paths, steps: trials[1].steps, seed, tolerance, nodes: FIRST_NODES }, budget);
  };
  simulator.prepareFor(passCost(planAt(NOISE.portable)));
  const first = planAt(['js', 'wasm'].includes(simulator.device.name) ? NOISE.portable : NOISE.compiled);

  const steps = await stepsFor(simulator, lines[1], first);
  const nodes = {
    ...FIRST_NODES,
    spot: await spotNodes(simulator, { ...trial, paths: first.paths }, tolerance),
  };
  return affordable({ ...first, steps, nodes }, budget);
}
