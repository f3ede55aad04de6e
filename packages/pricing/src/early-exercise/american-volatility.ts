// American implied volatility, one quote at a time or in batches, with a reason wherever there is none.
import { abs, and, broadcast, column, defineKernel, eq, exp, ge, gt, le, loop, max } from '@kolmo/kernel';
import { mul, ne, neg, not, or, run, runSync, select, sub, type Kernel } from '@kolmo/kernel';
import { HIGHEST_VOLATILITY, obeysRules, rulesOf, valueOrFault } from '../analytic/contract.js';
import { expired, likelyCause, ROUNDING, shown, undetermined } from '../analytic/implied-volatility.js';
import type { ImpliedVolatilities, ImpliedVolatility } from '../analytic/implied-volatility.js';
import { type BatchOptions, type Fault, faultNumber, inFloat64, refuse } from '../analytic/rows.js';
import { invertOnGrid, leastPrice } from './grid/invert.js';
import { plainTolerance, Refinement } from './grid/refine.js';
import { RULES } from './integral/rules.js';
import { certainValue, forwardOf, valuation } from './integral/value.js';
import type { AmericanColumns, AmericanOption } from './options.js';
import { AmericanRows, americanShape, finishRows, isFlat, optionColumns } from './options.js';
import { firstTrial, MOST_TRIALS, nextTrial, STATUS } from './search.js';

interface Price {
  readonly price: number;
}

/** What follows the rules on single fields, in the order of the kernel's conditions. */
const FAULTS = ['not flat', 'expired', 'below-bound', 'unsolved', 'above-bound'] as const;
/** The status of a search that met a volatility at which the integral equation has no solution. */
const UNSOLVED = -1;

type Output = 'volatility' | 'bound';

function buildKernel(): Kernel<Output, never> {
  const [option, price] = [optionColumns(), column('price')];
  const { spot, strike, expiry, rate } = option;
  const least = certainValue(option);
  const isLeast = le(abs(sub(price, least)), select(gt(least, 0), mul(ROUNDING, max(spot, strike)), 0));
  const conditions = [
    ...obeysRules(americanShape('price')),
    gt(isFlat(), 0),
    or(gt(expiry, 0), isLeast),
    or(ge(price, least), isLeast),
  ];
  const goal = { price, least, priceTolerance: 0, stepTolerance: 1e-6 };
  const twin = { ...option, forward: forwardOf(option), discount: exp(neg(mul(rate, expiry))) };
  const { search, value } = loop({
    count: MOST_TRIALS,
    state: {
      search: firstTrial(twin, goal, and(not(isLeast), ...conditions)),
      shape: broadcast(1, RULES.high.nodes),
      value: least,
    },
    while: (state) => eq(state.search.status, STATUS.searching),
    step: (state) => {
      const isWanted = eq(state.search.status, STATUS.searching);
      const found = valuation(option, state.search.volatility, { isWanted, shape: state.shape });
      const next = nextTrial(state.search, found.value, goal);
      return { ...found, search: { ...next, status: select(found.isSolved, next.status, UNSOLVED) } };
    },
  });
  const outcomes = [gt(search.status, STATUS.searching), ne(search.status, STATUS.tooHigh)];
  const volatility = valueOrFault(select(isLeast, 0, search.volatility), [...conditions, ...outcomes]);
  return defineKernel({ outputs: { volatility, bound: value } });
}

let kernel: Kernel<Output, never> | undefined;

function outOfBounds(rows: AmericanRows, row: number, side: 'below' | 'above', bound: number): Fault {
  const price = rows.numberAt('price', row);
  const input = rows.inputAt(row);
  const sign = rows.numberAt('right', row);
  const payoff = sign * (rows.numberAt('spot', row) - rows.numberAt('strike', row));
  const [field, hint] =
    price < payoff
      ? ['price', 'Exercising now pays more. Check that the price and the spot are from the same moment.']
      : likelyCause(rows.shape, side === 'below', input);
  const meaning =
    side === 'below' ? 'least that any volatility' : `most that a volatility up to ${HIGHEST_VOLATILITY}`;
  const reason = `The price ${price} is ${side} ${shown(bound, price)}, the ${meaning} gives. ${hint}`;
  return { kind: `${side}-bound`, field, reason };
}

function onGrid(rows: AmericanRows, row: number): number | Fault {
  const problem = rows.problemAt(row, HIGHEST_VOLATILITY);
  if ('reason' in problem) return problem;
  const [price, strike] = [rows.numberAt('price', row), rows.numberAt('strike', row)];
  const [least, tolerance] = [leastPrice(problem), plainTolerance(problem)];
  const rounding = least > 0 ? ROUNDING * Math.max(problem.spot, strike) : 0;
  // The grid's own price may be this far under the least, though never under the payoff.
  const isPayoff = least === problem.payoff.at(Float64Array.of(problem.spot))[0];
  if (price < least - (isPayoff ? rounding : tolerance)) return outOfBounds(rows, row, 'below', least);
  if (price <= least + rounding) return 0;

  const { volatility, status } = invertOnGrid(problem, { strike, price, least });
  if (status === STATUS.found) return volatility;
  if (status === STATUS.tooHigh)
    return outOfBounds(rows, row, 'above', new Refinement(problem).reach(100 * tolerance).price);
  return undetermined(price);
}

/** Inverts on the grid a row that the kernel did not, or else says what is wrong with it. */
function finishRow(
  rows: AmericanRows,
  outputs: Record<Output, Float64Array>,
  row: number,
): Fault | undefined {
  const fault = faultNumber(outputs.volatility[row]);
  const [kind, bound] = [FAULTS[fault - rulesOf(rows.shape).length], outputs.bound[row]];
  outputs.volatility[row] = NaN;
  if (kind === 'below-bound') return outOfBounds(rows, row, 'below', bound);
  if (kind === 'above-bound') return outOfBounds(rows, row, 'above', bound);
  if (kind === 'expired') return expired(bound, rows.numberAt('price', row));
  const found = rows.brokenRule(fault, row) ?? onGrid(rows, row);
  if (typeof found !== 'number') return found;
  outputs.volatility[row] = found;
  return undefined;
}

/** The volatility at which `americanPrice` gives the price. Throws an `InputError` with the cause if none does. */
export function americanImpliedVolatility(
  quote: AmericanOption & Price,
): Omit<ImpliedVolatility, 'otherRoot'> {
  const rows = new AmericanRows(quote, 'price', 'one');
  const { outputs } = runSync((kernel ??= buildKernel()), rows.call);
  const fault = outputs.volatility[0] < 0 && finishRow(rows, outputs, 0);
  if (fault) refuse(fault);
  const [volatility] = outputs.volatility;
  return { volatility, noTimeValue: volatility === 0 };
}

/** Inverts many quotes on any device. A bad row is listed in `rejected` and does not affect the others. */
export async function americanImpliedVolatilities(
  quotes: AmericanColumns<Price>,
  options: BatchOptions = {},
): Promise<Omit<ImpliedVolatilities, 'otherRoot'>> {
  const rows = new AmericanRows(quotes, 'price', 'batch');
  const { outputs, runtime } = await run((kernel ??= buildKernel()), rows.call, inFloat64(options));
  const rejected = await finishRows(outputs.volatility, (row) => finishRow(rows, outputs, row), options);
  return { volatility: outputs.volatility, rejected, runtime };
}
