// Labels on a design: chosen states, each with fresh paths of its own that follow the rule of the later dates.
import {
  broadcast,
  column,
  concat,
  defineKernel,
  InputError,
  max,
  min,
  run,
  seedParameters,
} from '@kolmo/kernel';
import { select, smallest, sub, type Expr, type Kernel } from '@kolmo/kernel';
import { didYouMean, quote } from '@kolmo/kernel/messages';
import { columnOf, extentOf, rootMeanSquare } from '@kolmo/math';
import { structureCache } from '@kolmo/sde/engine';
import type { Domain, Learner } from '@kolmo/surrogates';
import { type Chain, familyOf } from '../paths/chain.js';
import {
  checkStorage,
  DATE,
  date,
  rowsOf,
  simulateStates,
  stateInColumns,
  type States,
} from '../paths/states.js';
import { lengthsOf, movingRun, variablesRun } from '../paths/variables.js';
import { everyRegime } from '../regimes.js';
import type { Box } from '../regression/inputs.js';
import { rolloutKernel, startingFrom } from '../rollout.js';
import { decide, type Rule } from '../rule.js';
import type { Design } from '../settings.js';
import type { Lessons, Teacher } from './teacher.js';

export interface DesignPlan extends Design {
  readonly count: number;
  readonly replicates: number;
  readonly lookAhead: number;
  /** A learner's own points, in place of the design's. */
  readonly points?: Learner['design'];
}

/** Paths whose range is the default domain. */
const POOL = 4096;
const CANDIDATES_A_POINT = 8;
const DEFAULT_ROUNDS = 4;
/** With rounds, which count the dates, this numbers the families of noise. */
const ROUNDS_A_DATE = 128;
const NO_MARGIN = 1e300;

const kernels = /* @__PURE__ */ structureCache<Kernel<string, string>>();

/** The mean of each state's paths, by state and regime. */
async function labelsOf(
  lessons: Lessons,
  plan: DesignPlan,
  states: States,
  k: number,
  round = 0,
): Promise<Float64Array> {
  const { chain, regression, controlled, work } = lessons;
  const { replicates, lookAhead } = plan;
  const { regimes } = chain.problem;
  checkStorage(states.count, replicates * regimes);
  const dates = Math.min(lookAhead, chain.dates - 1 - k);
  const rule = regression.rule(k + 1, k + dates);
  const kernel = rolloutKernel(chain, rule, { from: 'states', controlled, cut: true, byPath: true });
  const parameters = {
    ...chain.values,
    ...rule.values,
    ...seedParameters(work.seed),
    ...familyOf('design', k * ROUNDS_A_DATE + round),
    ...startingFrom(states, k, dates, replicates),
  };
  const { value } = (await run(kernel, { rows: states.count * replicates, parameters }, work.options))
    .outputs;
  const means = new Float64Array(states.count * regimes);
  for (let at = 0; at < value.length; at++) {
    means[Math.floor(at / (replicates * regimes)) * regimes + (at % regimes)] += value[at] / replicates;
  }
  return means;
}

async function fitOn(
  { chain, regression, work }: Lessons,
  states: States,
  labels: Float64Array,
  k: number,
): Promise<void> {
  const kernel = kernels(`collect ${regression.key} ${chain.key}`, () => {
    const given = column('labels', everyRegime(chain.problem).length || undefined);
    return defineKernel(regression.collect(chain.sceneOf(stateInColumns(chain), date()), given));
  });
  const parameters = { ...chain.values, ...regression.values, [DATE]: k };
  const call = { rows: states.count, parameters, columns: { ...states.columns, labels } };
  await regression.fit(k, await run(kernel, call, work.options));
}

/** How much better the best action is than the next best, in the regime where that is least. */
function marginOf(chain: Chain, rule: Rule): Expr {
  const regimes = everyRegime(chain.problem);
  const { actions, worths } = decide(
    chain.problem,
    rule,
    chain.sceneOf(stateInColumns(chain), date()),
    regimes,
  );
  let [best, second]: (Expr | number)[] = [-NO_MARGIN, -NO_MARGIN];
  actions.forEach(({ allowed }, k) => {
    const worth = allowed ? select(allowed, worths[k], -NO_MARGIN) : worths[k];
    [best, second] = [max(best, worth), max(second, min(best, worth))];
  });
  return smallest(concat(broadcast(sub(best, second), regimes.length)));
}

/** The `count` rows that evenly spaced points on the cumulated scores fall in. A row may come up twice. */
function inProportion(scores: Float64Array, count: number): number[] {
  const spacing = scores.reduce((a, b) => a + b) / count;
  const rows: number[] = [];
  let reached = 0;
  scores.forEach((score, row) => {
    reached += score;
    while (rows.length < count && (rows.length + 0.5) * spacing < reached) rows.push(row);
  });
  return rows;
}

/** Starts with a third of the rows, and adds the others where the decision is close and the fit still moves. */
async function teachInRounds(
  lessons: Lessons,
  plan: DesignPlan,
  candidates: States,
  k: number,
): Promise<void> {
  const { chain, regression, work } = lessons;
  const { count, rounds = DEFAULT_ROUNDS } = plan;
  const margins = async (): Promise<Float64Array> => {
    const rule = regression.rule(k, k);
    const kernel = kernels(`margin ${rule.key} ${chain.key}`, () =>
      defineKernel({ outputs: { margin: marginOf(chain, rule) } }),
    );
    const parameters = { ...chain.values, ...rule.values, [DATE]: k };
    return (
      await run(kernel, { rows: candidates.count, parameters, columns: candidates.columns }, work.options)
    ).outputs.margin;
  };
  const rows: number[] = [];
  const labels: number[] = [];
  const learn = async (added: readonly number[], round: number): Promise<void> => {
    for (const label of await labelsOf(lessons, plan, rowsOf(candidates, added), k, round))
      labels.push(label);
    for (const row of added) rows.push(row);
    await fitOn(lessons, rowsOf(candidates, rows), Float64Array.from(labels), k);
  };
  const sixth = Math.ceil(count / 6);
  await learn([...Array(sixth).keys()], 0);
  let before = await margins();
  await learn(
    [...Array(sixth).keys()].map((row) => sixth + row),
    1,
  );
  const { nearLevel } = await import('@kolmo/surrogates');
  for (let round = 0; round < rounds; round++) {
    const means = await margins();
    const moves = means.map((margin, row) => Math.abs(margin - before[row]));
    const usual = rootMeanSquare(moves.filter((_, row) => means[row] < NO_MARGIN / 2)) || 0;
    const deviations = moves.map((move) => Math.hypot(move, usual));
    const scores = Float64Array.from(nearLevel(0)({ inputs: {}, means, deviations }));
    const added = inProportion(scores, Math.ceil((count - rows.length) / (rounds - round)));
    if (added.length === 0) return;
    await learn(added, round + 2);
    before = means;
  }
}

export function checkedBox(chain: Chain, given: Box = {}): Box {
  const names = Object.keys(lengthsOf(chain));
  const stranger = Object.keys(given).find((name) => !names.includes(name));
  if (stranger === undefined) return given;
  const advice = didYouMean(stranger, names) || `The variables are ${names.join(', ')}.`;
  throw new InputError(`design.domain names ${quote(stranger)}, which is no variable. ${advice}`, {
    field: 'design.domain',
  });
}

/** States that fill a box. Variables that it does not name keep the values that they have on paths. */
async function filling(
  { chain, work }: Lessons,
  plan: DesignPlan,
  count: number,
  pool: States,
  widest: States,
  k: number,
): Promise<States> {
  const lengths = lengthsOf(chain);
  const names = Object.keys(plan.domain ?? lengths);
  const { outputs: seen } = await run(...variablesRun(chain, widest, k), work.options);
  const axes = names.flatMap((name) =>
    Array.from({ length: lengths[name] || 1 }, (_, element) => ({
      name,
      element,
      range: plan.domain?.[name] ?? extentOf(columnOf(seen[name], lengths[name] || 1, element)),
    })),
  );
  const domain: Domain = Object.fromEntries(
    axes.flatMap(({ range }, axis) => (range[0] < range[1] ? [[`x${axis}`, range]] : [])),
  );
  if (Object.keys(domain).length === 0) return pool;
  const type = plan.type === 'sequential' ? undefined : plan.type;
  const { designPoints } = await import('@kolmo/surrogates');
  const points = plan.points?.(domain) ?? (await designPoints(domain, { type, count, seed: work.seed + k }));
  const size = Object.values(points)[0].length;
  const values = Object.fromEntries(
    names.map((name) => [name, new Float64Array(size * (lengths[name] || 1))]),
  );
  axes.forEach(({ name, element, range }, axis) => {
    const width = lengths[name] || 1;
    for (let row = 0; row < size; row++)
      values[name][row * width + element] = points[`x${axis}`]?.[row] ?? range[0];
  });
  const templates = rowsOf(
    pool,
    Array.from({ length: size }, (_, row) => row % pool.count),
  );
  return { count: size, columns: (await run(...movingRun(chain, templates, values), work.options)).outputs };
}

export async function onDesign(lessons: Lessons, plan: DesignPlan): Promise<Teacher> {
  const { chain, work } = lessons;
  const { type = plan.domain || plan.points ? 'sobol' : 'paths' } = plan;
  if (type === 'paths' && plan.domain) {
    throw new InputError('A design of the type paths takes no domain.', { field: 'design.domain' });
  }
  const isOnPaths = type === 'paths' || (type === 'sequential' && !plan.domain);
  const count = type === 'sequential' ? CANDIDATES_A_POINT * plan.count : plan.count;
  const pools = await simulateStates(chain, { count: isOnPaths ? count : POOL, use: 'training' }, work);
  return async (k) => {
    // Interpolation needs the next date's fit wherever a node can go, so its box never shrinks.
    const widest = pools[plan.points ? chain.dates - 1 : k];
    const states = isOnPaths ? pools[k] : await filling(lessons, plan, count, pools[k], widest, k);
    if (type === 'sequential') return teachInRounds(lessons, plan, states, k);
    return fitOn(lessons, states, await labelsOf(lessons, plan, states, k), k);
  };
}
