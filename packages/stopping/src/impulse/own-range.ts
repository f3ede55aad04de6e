// Impulses take a state where paths left alone do not go, and keep it from where they do. So the rule is fitted
// again on the range that the last one kept to, until that settles.
import { valueOfRule } from '../bounds/lower.js';
import type { Chain } from '../paths/chain.js';
import { date } from '../paths/states.js';
import { lengthsOf } from '../paths/variables.js';
import { everyRegime } from '../regimes.js';
import type { Box } from '../regression/inputs.js';
import type { Rule } from '../rule.js';
import type { TrainingSettings } from '../settings.js';
import { learnRule } from '../training/recursion.js';
import { partOf, type Work } from '../work.js';
import { controlledPaths } from './controlled-paths.js';

export interface Fitted {
  readonly rule: Rule;
  /** Where it was trained, if that is not where the paths go. */
  readonly domain?: Box | undefined;
}

const MOST_ROUNDS = 6;
const RANGE_PATHS = 256;
const SELECTION_PATHS = 2 ** 14;
/** The share of states left out at either end of a range. */
const TAIL = 1e-3;
/** Shares of a range's width: what is added at either end, and a move of an end that counts as none. */
const [MARGIN, SETTLED] = [0.2, 0.08];
const LOOK_AHEAD = 8;
const ROWS = { polynomial: 2 ** 14, learner: 2 ** 11 };
/** An even spread of rows along one variable bears high plain powers. In the corners of a box they run away. */
const BASES = { line: { degree: 12 }, box: { terms: 120 } };

function movedNames(chain: Chain): string[] {
  const actions = chain.problem.actions(chain.sceneOf(chain.today(), date()), everyRegime(chain.problem));
  return Object.keys(lengthsOf(chain)).filter((name) =>
    actions.some(({ moveTo }) => moveTo?.[name] !== undefined),
  );
}

/** A variable that stays on one side of zero may have no meaning on the other, so its margin stops short of it. */
function widened(sorted: Float64Array): number[] {
  const skipped = Math.floor(TAIL * sorted.length);
  const [low, high] = [sorted[skipped], sorted[sorted.length - 1 - skipped]];
  const margin = MARGIN * (high - low);
  return [sorted[0] >= 0 ? Math.max(low - margin, low / 2) : low - margin, high + margin];
}

function rangeUnder(chain: Chain, rule: Rule, seed: number): Box {
  const paths = [...controlledPaths(chain, rule, RANGE_PATHS, seed)];
  const ranges = movedNames(chain).map((name) => {
    const values = paths.flatMap(({ state, after }) => [...state[name], ...after[name]]);
    return [name, widened(Float64Array.from(values).sort())] as const;
  });
  return Object.fromEntries(ranges.filter(([, [low, high]]) => low < high));
}

const isSettled = (box: Box, before: Box | undefined): boolean =>
  Object.entries(box).every(([name, ends]) =>
    ends.every((end, k) => Math.abs(end - (before?.[name]?.[k] ?? Infinity)) < SETTLED * (ends[1] - ends[0])),
  );

function onBox(chain: Chain, domain: Box, settings: TrainingSettings): TrainingSettings {
  const {
    features,
    degree,
    terms,
    learner,
    trainingPaths = ROWS[learner ? 'learner' : 'polynomial'],
  } = settings;
  const dimension = Object.values(lengthsOf(chain)).reduce((total, length) => total + (length || 1), 0);
  const isOwnBasis = (features ?? degree ?? terms ?? learner) === undefined;
  return {
    ...settings,
    ...(isOwnBasis && BASES[dimension === 1 ? 'line' : 'box']),
    design: { domain, count: trainingPaths, replicates: 1 },
    lookAhead: settings.lookAhead ?? LOOK_AHEAD,
  };
}

/** The best of the rules, judged on paths of their own. */
export async function learnOnOwnRange(chain: Chain, settings: TrainingSettings, work: Work): Promise<Fitted> {
  const fitted: (Fitted & { readonly score: number })[] = [];
  let domain: Box | undefined;
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const part = partOf(work, round / MOST_ROUNDS, (round + 1) / MOST_ROUNDS);
    const rule = await learnRule(chain, domain ? onBox(chain, domain, settings) : settings, part);
    const trial = { paths: SELECTION_PATHS, use: 'selection' } as const;
    const { value, standardError } = await valueOfRule(chain, rule, trial, partOf(part, 1, 1));
    // A rule that was trained on a box can answer for more states, so the first must be clearly better.
    fitted.push({ rule, domain, score: domain ? value : value - 2 * standardError });
    const range = rangeUnder(chain, rule, work.seed);
    if (isSettled(range, domain)) break;
    domain = range;
  }
  return fitted.reduce((best, each) => (each.score >= best.score ? each : best));
}
