// Values a policy on paths that no solver trains on.
import type { Runtime } from '@kolmo/kernel';
import { refuse } from '@kolmo/kernel/errors';
import { checkSettings, wholeNumber } from '@kolmo/kernel/settings';
import { columnOf, deviationOf, mean } from '@kolmo/math';
import { Dynamics } from './dynamics.js';
import { type Layout } from './layout.js';
import type { Policy } from './policy.js';
import { signOf, type ControlledProcess } from './process.js';
import { MEAN, riskOf, thinTail } from './risk.js';
import { Simulator, type Batch, type Options } from './simulator.js';
import type { View } from './view.js';

export interface Estimate {
  readonly value: number;
  readonly standardError: number;
}

/** The mean and the standard deviation over the paths, date by date. */
export type Profile = Readonly<Record<string, { readonly mean: number[]; readonly deviation: number[] }>>;

/** `value` is the process's risk of the total, in its worst scenario, as a cost or a reward according to its goal. */
export interface Valuation extends Estimate {
  readonly mean: number;
  readonly deviation: number;
  /** Each path's total. Paths 2n and 2n + 1 mirror each other. */
  readonly outcomes: Float64Array;
  /** From the first paths, at most 8,192. States have one date more than controls. */
  readonly states: Profile;
  readonly controls: Profile;
  readonly scenarios?: readonly Estimate[];
  /** Reasons to doubt the value. */
  readonly warnings: readonly string[];
  readonly runtime: Runtime;
}

export interface EvaluateOptions extends Options {
  /** Default 65,536. An odd number is rounded up. */
  readonly paths?: number | undefined;
  readonly seed?: number | undefined;
}

export const RUN_SETTINGS = ['paths', 'seed', 'device', 'threads', 'precision', 'executor', 'signal'];
export const pathCount = (paths = 65_536): number =>
  2 * Math.ceil(wholeNumber('paths', paths, 4, 2 ** 24) / 2);
const CHUNK = 8192;

/** The mean of independent values. */
export const estimateOf = (values: Float64Array): Estimate => ({
  value: mean(values),
  standardError: deviationOf(values) / Math.sqrt(values.length - 1),
});

function estimateOfPairs(losses: Float64Array, sign: number): Estimate {
  const pairs = new Float64Array(losses.length / 2).map((_, i) => (losses[2 * i] + losses[2 * i + 1]) / 2);
  return estimateOf(pairs.map((loss) => sign * loss));
}

const emptyProfile = ({ labels }: Layout): Profile =>
  Object.fromEntries(labels.map((label) => [label, { mean: [], deviation: [] }]));

function record(profile: Profile, rows: Float64Array): void {
  Object.values(profile).forEach((entry, at, all) => {
    const values = columnOf(rows, all.length, at);
    entry.mean.push(mean(values));
    entry.deviation.push(deviationOf(values));
  });
}

export function checkFits(view: View, policy: Policy, field: string): void {
  if (!policy?.view) refuse(field, 'must be a policy, from solveControl, formulaPolicy or loadPolicy');
  for (const part of ['state', 'controls'] as const) {
    const [own, needed] = [policy.view, view].map((each) => each[part].labels.join(', '));
    if (own !== needed)
      refuse(
        field,
        `was made for the ${part} ${own.slice(0, 200)}, but the process has ${needed.slice(0, 200)}`,
      );
  }
  const [own, needed] = [policy.view.outline.horizon, view.outline.horizon];
  if (own !== needed) refuse(field, `was made for the horizon ${own}, but the process has ${needed}`);
}

async function inScenario(simulator: Simulator, policy: Policy, all: Batch): Promise<Valuation> {
  const { view, process } = simulator.dynamics;
  const costs = new Float64Array(all.rows);
  const [states, controls] = [emptyProfile(view.state), emptyProfile(view.controls)];
  for (let firstRow = 0; firstRow < all.rows; firstRow += CHUNK) {
    const totals = await simulator.follow(
      { ...all, firstRow, rows: Math.min(CHUNK, all.rows - firstRow) },
      (k, state) => policy.decideBatch(k * view.dt, state, simulator.options),
      (k, state, moved) => {
        if (firstRow > 0) return;
        if (k === 0) record(states, state);
        record(states, moved.next);
        record(controls, moved.controls);
      },
    );
    costs.set(totals, firstRow);
  }
  const sign = signOf(process);
  const outcomes = costs.map((cost) => sign * cost);
  const estimate = estimateOfPairs(riskOf(process.risk ?? MEAN, costs).losses, sign);
  return {
    ...estimate,
    mean: mean(outcomes),
    deviation: deviationOf(outcomes),
    outcomes,
    states,
    controls,
    warnings: thinTail(process.risk ?? MEAN, costs),
    runtime: simulator.runtime,
  };
}

export async function valueOn(
  simulator: Simulator,
  policy: Policy,
  rows: number,
  seed: number,
): Promise<Valuation> {
  const { process } = simulator.dynamics;
  const scenarios: Estimate[] = [];
  let worst: Valuation | undefined;
  for (const scenario of process.scenarios ?? [undefined]) {
    const valuation = await inScenario(simulator, policy, { rows, seed, stream: 0, scenario });
    scenarios.push({ value: valuation.value, standardError: valuation.standardError });
    if (!worst || signOf(process) * (valuation.value - worst.value) > 0) worst = valuation;
  }
  return process.scenarios ? { ...worst!, scenarios } : worst!;
}

/** The process may differ from the one the policy was made for, in its parameters, dynamics or number of steps. */
export async function evaluatePolicy(
  process: ControlledProcess,
  policy: Policy,
  options: EvaluateOptions = {},
): Promise<Valuation> {
  checkSettings('evaluatePolicy', options, RUN_SETTINGS);
  const { paths, seed = 1, ...run } = options;
  const dynamics = new Dynamics(process);
  checkFits(dynamics.view, policy, 'policy');
  return valueOn(new Simulator(dynamics, run), policy, pathCount(paths), seed);
}

/** A baseline may be the optimum itself, so losing to it by this share of the amounts at stake is no fault. */
const SLIGHT = 0.01;

/** Whether an advantage is negative beyond both chance and a slight share of `size`. */
export const isClearLoss = ({ value, standardError }: Estimate, size: number): boolean =>
  -value > Math.max(3 * standardError, SLIGHT * Math.abs(size));

/** How much better the first valuation is. Both must have the same paths and seed, which makes the error small. */
export function advantageOf(
  process: Pick<ControlledProcess, 'goal' | 'risk'>,
  first: Pick<Valuation, 'outcomes'>,
  second: Pick<Valuation, 'outcomes'>,
): Estimate {
  if (first.outcomes.length !== second.outcomes.length)
    refuse('paths', 'must be the same in both valuations');
  const [own, other] = [first, second].map(
    ({ outcomes }) =>
      riskOf(
        process.risk ?? MEAN,
        outcomes.map((outcome) => signOf(process) * outcome),
      ).losses,
  );
  return estimateOfPairs(
    other.map((loss, path) => loss - own[path]),
    1,
  );
}
