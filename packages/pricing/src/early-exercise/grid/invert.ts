// Implied volatility on the grid: most trials on the two coarsest meshes, and the last one or two in full.
import { column, defineKernel, gt, rowFunction, type Value } from '@kolmo/kernel';
import { discountFactor, forward } from '@kolmo/market';
import { HIGHEST_VOLATILITY } from '../../analytic/contract.js';
import { structureCache } from '@kolmo/sde/engine';
import { firstTrial, MOST_TRIALS, nextTrial, type Search, STATUS } from '../search.js';
import { certainValue, type Problem } from './problem.js';
import { plainTolerance, Refinement } from './refine.js';
import { timeMesh, timesAt } from './time-mesh.js';

const FIELDS = ['volatility', 'low', 'high', 'last', 'lastMiss', 'slope', 'status'] as const;
/** The mesh on which the best time to exercise at volatility 0 is looked for. */
const CERTAIN_LEVEL = 5;
/** The price need be no nearer than what moves the volatility by this. */
const VOLATILITY_TOLERANCE = 1e-5;
/** In tolerances. The slope is good to a few percent, so a step from this near lands within one. */
const LAST_MISS = 20;

type Numbers = Readonly<Record<string, number>>;
type Rule = (inputs: Numbers) => Search<number>;

const rules = /* @__PURE__ */ structureCache<Rule>();

/** A step of the search as a function of numbers. `build` gets the column of each name. */
function ruleOf(key: string, names: readonly string[], build: (columns: never) => Search<Value>): Rule {
  return rules(key, () => {
    const search = build(Object.fromEntries(names.map((name) => [name, column(name)])) as never);
    const outputs = Object.fromEntries(FIELDS.map((field) => [field, search[field]]));
    const evaluate = rowFunction(defineKernel({ outputs }), names);
    return (inputs) => {
      const [volatility, low, high, last, lastMiss, slope, status] = evaluate(
        ...names.map((name) => inputs[name]),
      );
      return { volatility, low, high, last, lastMiss, slope, status };
    };
  });
}

type Start = Parameters<typeof firstTrial>;
type Next = Parameters<typeof nextTrial>;

const start = (): Rule =>
  ruleOf(
    'first',
    ['sign', 'forward', 'strike', 'expiry', 'discount', 'price', 'least'],
    (x: Start[0] & Start[1]) => firstTrial(x, x, gt(x.price, 0)),
  );

const advance = (): Rule =>
  ruleOf(
    'next',
    [...FIELDS, 'found', 'price', 'least', 'priceTolerance', 'stepTolerance'],
    (x: Next[0] & Next[2] & { found: Next[1] }) => nextTrial(x, x.found, x),
  );

/** The price at volatility 0. */
export const leastPrice = (problem: Problem): number =>
  certainValue(problem, timesAt(timeMesh(problem), CERTAIN_LEVEL));

function roughPrice(problem: Problem): number {
  const grid = new Refinement(problem);
  grid.addLevel();
  grid.addLevel();
  return grid.estimate().price;
}

/** For a call or put whose `price` is above its `least`. */
export function invertOnGrid(
  problem: Problem,
  { strike, price, least }: Readonly<Record<'strike' | 'price' | 'least', number>>,
): Search<number> {
  const { expiry } = problem;
  const follow = (
    from: Search<number>,
    priceOf: (trial: Problem) => number,
    goal: Numbers,
  ): Search<number> => {
    let search = from;
    for (let trial = 0; trial < MOST_TRIALS && search.status === STATUS.searching; trial++) {
      const found = priceOf({ ...problem, volatility: search.volatility });
      search = advance()({ ...search, ...goal, found, price, least });
    }
    return search;
  };
  const twin = {
    forward: forward(problem, expiry),
    discount: discountFactor(problem, expiry),
    strike,
    expiry,
  };
  const first = start()({ ...twin, sign: problem.payoff.sign!, price, least });
  const rough = follow(first, roughPrice, { priceTolerance: 0, stepTolerance: 1e-2 });
  const vega = 2 * rough.slope * Math.sqrt(price - least);
  const tolerance = Math.max(plainTolerance(problem), VOLATILITY_TOLERANCE * vega);

  const again = { ...rough, low: 0, high: Infinity, last: 0, status: STATUS.searching };
  // Proving a price too high needs no fine mesh, which at such a volatility is slow.
  const finePrice = (trial: Problem): number =>
    new Refinement(trial).reach(tolerance * (trial.volatility === HIGHEST_VOLATILITY ? 100 : 1)).price;
  return follow(again, finePrice, { priceTolerance: LAST_MISS * tolerance, stepTolerance: 1e-6 });
}
