// Both solvers regress a step's cost plus the best cost to go on state and control. Bellman regression fits each step
// once, backwards. Fitted Q iteration (Ernst, Geurts and Wehenkel, 2005) refits one function of all steps until it settles.
import { refuse } from '@kolmo/kernel/errors';
import { joined, deviationOf, extentOf, mean } from '@kolmo/math';
import { type LearnerChoice, learnerOf, leastSquares } from '@kolmo/surrogates';
import * as z from 'zod';
import { advantageOf, isClearLoss } from '../evaluate.js';
import { featureName, GreedyRule, Search, type FittedQ } from '../rules/greedy.js';
import type { Rule } from '../rules/rule.js';
import { PILOT_PATHS, PILOT_STREAM } from './pilot.js';
import { checkRecursive, type Learned, type Task } from './task.js';
import { searched, transitionsOf, type Transitions } from './transitions.js';

const fields = {
  learner: z.custom<LearnerChoice>().optional(),
  samples: z
    .int()
    .min(16)
    .max(2 ** 20)
    .optional(),
  passes: z.int().min(1).max(20).optional(),
};
export const bellmanSchema = z.strictObject({ type: z.literal('bellman'), ...fields });
export const fittedQSchema = z.strictObject({
  type: z.literal('fitted-q'),
  ...fields,
  iterations: z.int().min(1).max(100_000).optional(),
});
type Settings = z.output<typeof bellmanSchema | typeof fittedQSchema>;

const MOST_NUMBERS = 2 ** 27;

async function fitQ(
  { simulator, seed }: Task,
  method: Settings,
  columns: readonly Float64Array[],
  values: Float64Array,
): Promise<FittedQ> {
  const spans = columns.map(extentOf);
  const varied = [...spans.keys()].filter((i) => spans[i][1] - spans[i][0] > 1e-9 * Math.abs(spans[i][0]));
  const features = varied.length > 0 ? varied : [0];
  const named = <Entry>(entry: (feature: number) => Entry): Record<string, Entry> =>
    Object.fromEntries(features.map((feature) => [featureName(feature), entry(feature)]));
  const domain = named((i): [number, number] => {
    const margin = 0.01 * (spans[i][1] - spans[i][0]) || 1;
    return [spans[i][0] - margin, spans[i][1] + margin];
  });
  const { precision: _, ...options } = simulator.options;
  const learner = learnerOf(
    method.learner ?? leastSquares({ degree: features.length <= 6 ? 4 : 2 }),
    'method.learner',
  );
  const surrogate = await learner.fit(
    { domain, inputs: named((i) => columns[i]), values },
    { ...options, seed, heldOutShare: 0 },
  );
  return {
    surrogate,
    features,
    lows: features.map((i) => spans[i][0]),
    highs: features.map((i) => spans[i][1]),
  };
}

/** `later` is the rule from step k + 1 on, if anything is left. */
async function labelsOf(
  task: Task,
  { next, cost }: Transitions,
  k: number,
  later: Rule | undefined,
): Promise<Float64Array> {
  const ahead = later ? (await searched(task, later, k + 1, next)).cost : new Float64Array(cost.length);
  return new Float64Array(cost.length / 2).map(
    (_, i) => (cost[2 * i] + ahead[2 * i] + cost[2 * i + 1] + ahead[2 * i + 1]) / 2,
  );
}

/** Follows the rule on a few paths, to see whether its fits can be trusted there. */
async function reviewed(
  task: Task,
  rule: Rule,
): Promise<{ promised: number; earned: number; totals: Float64Array; warnings: string[] }> {
  const { simulator, seed } = task;
  const { steps } = simulator.dynamics.process;
  let [outside, atEdge, promised] = [0, 0, 0];
  const totals = await simulator.follow(
    { rows: 4 * PILOT_PATHS, seed, stream: PILOT_STREAM },
    async (k, state) => {
      const found = await searched(task, rule, k, state);
      outside += mean(found.outside) / steps;
      atEdge += mean(found.atEdge) / steps;
      if (k === 0) promised = mean(found.cost);
      return found.controls;
    },
  );
  const earned = mean(totals);
  const slack = 0.05 * Math.abs(earned) + (4 * deviationOf(totals)) / Math.sqrt(totals.length / 2);
  const percent = (share: number): string => `${Math.round(100 * share)}% of the decisions`;
  const warnings = [
    outside > 0.01 && `${percent(outside)} are in states beyond the training rows. Raise method.passes.`,
    atEdge > 0.01 && `${percent(atEdge)} are at the end of a control's range. Widen the range.`,
    !(Math.abs(promised - earned) <= slack) &&
      'The fitted value is far from what the policy earns. Try a richer learner, more samples or a narrower range.',
  ];
  return { promised, earned, totals, warnings: warnings.filter((warning) => warning !== false) };
}

async function backwards(
  task: Task,
  method: Settings,
  all: readonly Transitions[],
  search: Search,
  tick?: () => void,
): Promise<Rule> {
  const fits = Array.from<FittedQ>({ length: all.length });
  const rule = new GreedyRule(search, fits);
  for (let k = all.length - 1; k >= 0; k--) {
    const labels = await labelsOf(task, all[k], k, k < all.length - 1 ? rule : undefined);
    fits[k] = await fitQ(task, method, all[k].features, labels);
    tick?.();
  }
  return rule;
}

/** A rough fit can promise just what its poor policy earns. Only a second opinion shows that more was to be had. */
async function secondOpinion(
  task: Task,
  all: readonly Transitions[],
  search: Search,
  totals: Float64Array,
): Promise<string[]> {
  const plain = await reviewed(task, await backwards(task, { type: 'bellman' }, all, search));
  const advantage = advantageOf({ goal: 'minimise' }, { outcomes: totals }, { outcomes: plain.totals });
  return isClearLoss(advantage, plain.earned)
    ? ['The default learner finds a better policy from the same samples. Use it, or raise method.samples.']
    : [];
}

/** Later passes draw their states with the help of the pass before. The best pass is kept. */
async function inPasses(
  task: Task,
  method: Settings,
  fits: number,
  learn: (all: Transitions[], search: Search, tick: () => void) => Promise<Rule>,
): Promise<Learned> {
  const { view, process } = task.simulator.dynamics;
  const { samples = method.type === 'bellman' ? 4096 : 1024, passes = 2 } = method;
  checkRecursive(task, method.type, ['mean']);
  if (task.start) refuse('start', `is for the methods with networks, not for ${method.type}`);
  if (
    samples * process.steps * (2 * view.state.size + view.observations.size + view.controls.size + 3) >
    MOST_NUMBERS
  )
    refuse('method.samples', `is too many for ${process.steps} steps: the transitions would take over 1 GB`);
  const search = new Search(view);
  const history: number[] = [];
  let best: (Awaited<ReturnType<typeof reviewed>> & { rule: Rule }) | undefined;
  let doubts: string[] = [];
  let [rule, done]: [Rule | undefined, number] = [undefined, 0];
  for (let pass = 0; pass < passes; pass++) {
    const all = await transitionsOf(task, samples, rule);
    rule = await learn(all, search, () => task.report(++done, passes * fits));
    const review = await reviewed(task, rule);
    history.push(review.promised);
    if (!best || review.earned <= best.earned) best = { ...review, rule };
    if (pass === passes - 1 && method.learner !== undefined)
      doubts = await secondOpinion(task, all, search, best.totals);
  }
  return { rule: best!.rule, history, warnings: [...best!.warnings, ...doubts] };
}

export function solveBellman(task: Task, method: z.output<typeof bellmanSchema>): Promise<Learned> {
  const { steps } = task.simulator.dynamics.process;
  return inPasses(task, method, steps, (all, search, tick) => backwards(task, method, all, search, tick));
}

export function solveFittedQ(task: Task, method: z.output<typeof fittedQSchema>): Promise<Learned> {
  const { steps } = task.simulator.dynamics.process;
  // The terminal cost moves back one step in each iteration.
  const { iterations = steps + 2 } = method;
  return inPasses(task, method, iterations, async (all, search, tick) => {
    const features = all[0].features.map((_, i) => joined(all.map((step) => step.features[i])));
    let rule: Rule | undefined;
    for (let iteration = 0; iteration < iterations; iteration++) {
      const labels: Float64Array[] = [];
      for (const [k, step] of all.entries())
        labels.push(await labelsOf(task, step, k, k < steps - 1 ? rule : undefined));
      rule = new GreedyRule(search, [await fitQ(task, method, features, joined(labels))]);
      tick();
    }
    return rule!;
  });
}
