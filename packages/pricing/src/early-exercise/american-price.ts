// American prices and Greeks in the Black-Scholes model, one at a time or in batches.
import { and, column, defineKernel, gt, lt, max, run, runSync } from '@kolmo/kernel';
import type { Kernel, Runtime, Value } from '@kolmo/kernel';
import { quote } from '@kolmo/kernel/messages';
import { structureCache } from '@kolmo/sde/engine';
import { obeysRules, valueOrFault } from '../analytic/contract.js';
import {
  type BatchOptions,
  type Fault,
  faultNumber,
  inFloat64,
  refuse,
  type RejectedRow,
} from '../analytic/rows.js';
import { columnsOf, type FlatOption } from '../flat-options.js';
import { curveSlopeOf, slopeOf, thetaOf } from './grid/greeks.js';
import { plainTolerance, Refinement } from './grid/refine.js';
import { type Accuracy, RULES } from './integral/rules.js';
import { certainValue, greekFormulas, GREEKS, valuation } from './integral/value.js';
import type { AmericanColumns, AmericanOption } from './options.js';
import { AmericanRows, americanShape, finishRows, isFlat, optionColumns } from './options.js';

/** Every Greek is per unit: vega per 1.00 of volatility, rho per 1.00 of rate and theta per year. */
export interface AmericanGreeks<Each = number> {
  readonly delta: Each;
  readonly gamma: Each;
  readonly vega: Each;
  /** The change as the expiry and the dividends draw nearer. */
  readonly theta: Each;
  readonly rho: Each;
  readonly dividendYield: Each;
}

export interface AmericanPrice {
  readonly price: number;
  /** Present if asked for. */
  readonly greeks?: AmericanGreeks;
  /**
   * The spot at and beyond which to exercise today: 0 for a put and Infinity for a call that is never exercised
   * early. Missing where the grid gave the price.
   */
  readonly exerciseBoundary?: number;
}

export interface AmericanPrices {
  /** NaN in rejected rows, as is every Greek. */
  readonly price: Float64Array;
  /** Present if asked for. */
  readonly greeks?: AmericanGreeks<Float64Array>;
  /** NaN where the grid gave the price. */
  readonly exerciseBoundary: Float64Array;
  readonly rejected: readonly RejectedRow[];
  readonly runtime: Runtime;
}

export interface AmericanSettings {
  readonly greeks?: boolean | undefined;
  /** `fast` halves the integral equation's nodes, and gives the grid ten times the tolerance. `high` by default. */
  readonly accuracy?: Accuracy | undefined;
}

interface Volatility {
  readonly volatility: number;
}

/** `value` is the price before it is held to its lower bound. */
type Output = 'price' | 'value' | 'exerciseBoundary' | (typeof GREEKS)[number];
type Outputs = Record<Output, Float64Array>;

/** A grid that cannot reach its tolerance is refused once it is this many times off. */
const MOST_SHORTFALL = 10;
const FAST_SLACK = 10;

function priceFormulas(hasGreeks: boolean, accuracy: Accuracy): Record<string, Value> {
  const [option, volatility] = [optionColumns(), column('volatility')];
  const rules = obeysRules(americanShape('volatility'));
  const isWanted = and(gt(isFlat(), 0), ...rules);
  const found = valuation(option, volatility, { isWanted, hasSlopes: hasGreeks }, RULES[accuracy]);
  const { value, isSolved } = found;
  return {
    price: valueOrFault(max(value, certainValue(option)), [
      ...rules,
      and(isWanted, isSolved, lt(value, Infinity)),
    ]),
    value,
    exerciseBoundary: found.boundary,
    ...(hasGreeks && greekFormulas(option, volatility, found)),
  };
}

const kernels = /* @__PURE__ */ structureCache<Kernel<Output, never>>();

function kernelOf(hasGreeks: boolean, accuracy: Accuracy = 'high'): Kernel<Output, never> {
  if (!Object.hasOwn(RULES, accuracy)) {
    refuse({
      kind: 'invalid',
      field: 'accuracy',
      reason: `accuracy must be "high" or "fast", got ${quote(accuracy)}.`,
    });
  }
  return kernels(`${hasGreeks} ${accuracy}`, () =>
    defineKernel({ outputs: priceFormulas(hasGreeks, accuracy) }),
  );
}

/** Prices on the grid a row that the kernel did not, or else says what is wrong with it. */
function finishRow(rows: AmericanRows, outputs: Outputs, row: number): Fault | undefined {
  const fault = faultNumber(outputs.price[row]);
  for (const values of Object.values(outputs)) values[row] = NaN;
  const volatility = rows.numberAt('volatility', row);
  const problem = rows.brokenRule(fault, row) ?? rows.problemAt(row, volatility);
  if ('reason' in problem) return problem;

  const grid = new Refinement(problem);
  const tolerance = plainTolerance(problem) * (rows.accuracy === 'fast' ? FAST_SLACK : 1);
  const { price, delta, gamma, error } = grid.reach(tolerance);
  if (!(error <= MOST_SHORTFALL * tolerance)) {
    const reason = `The finest grid gives only ${price} ± ${error.toPrecision(2)}. Check the expiry, the volatility and the rates.`;
    return { kind: 'undetermined', field: 'expiry', reason };
  }
  outputs.price[row] = price;
  if (!outputs.delta) return undefined;
  const withVolatility = (shift: number): typeof problem | undefined =>
    volatility + shift >= 0 ? { ...problem, volatility: volatility + shift } : undefined;
  const greeks: AmericanGreeks = {
    delta,
    gamma,
    vega: slopeOf(grid, withVolatility, volatility),
    theta: thetaOf(grid),
    rho: curveSlopeOf(grid, 'rate'),
    dividendYield: curveSlopeOf(grid, 'dividendYield'),
  };
  for (const name of GREEKS) outputs[name][row] = greeks[name];
  return undefined;
}

const greeksOf = <Each>(read: (name: keyof AmericanGreeks) => Each): AmericanGreeks<Each> =>
  Object.fromEntries(GREEKS.map((name) => [name, read(name)])) as Record<keyof AmericanGreeks, Each>;

/** An American call or put, good to about a millionth of the spot or strike. */
export function americanPrice(
  option: AmericanOption & Volatility,
  { greeks = false, accuracy }: AmericanSettings = {},
): AmericanPrice {
  const kernel = kernelOf(greeks, accuracy);
  const rows = new AmericanRows(option, 'volatility', 'one', accuracy);
  const { outputs } = runSync(kernel, rows.call);
  const fault = outputs.price[0] < 0 && finishRow(rows, outputs, 0);
  if (fault) refuse(fault);
  const [exerciseBoundary] = outputs.exerciseBoundary;
  return {
    price: outputs.price[0],
    ...(greeks && { greeks: greeksOf((name) => outputs[name][0]) }),
    ...(exerciseBoundary >= 0 && { exerciseBoundary }),
  };
}

/** Prices many options on any device. A bad row is listed in `rejected` and does not affect the others. */
export async function americanPrices(
  options: AmericanColumns<Volatility>,
  { greeks = false, accuracy, ...runOptions }: BatchOptions & AmericanSettings = {},
): Promise<AmericanPrices> {
  const kernel = kernelOf(greeks, accuracy);
  const rows = new AmericanRows(options, 'volatility', 'batch', accuracy);
  const { outputs, runtime } = await run(kernel, rows.call, inFloat64(runOptions));
  const { price, exerciseBoundary } = outputs;
  const rejected = await finishRows(price, (row) => finishRow(rows, outputs, row), runOptions);
  return {
    price,
    ...(greeks && { greeks: greeksOf((name) => outputs[name]) }),
    exerciseBoundary,
    rejected,
    runtime,
  };
}

export interface CheckedPrice {
  readonly price: number;
  readonly error: number;
  readonly greeks?: AmericanGreeks;
  readonly runtime: Runtime;
}

/**
 * The integral equation's prices with estimates of their errors, or nothing where it has no solution. The
 * boundary was fitted to the delta alone, so the gap between value and payoff on it measures the error.
 */
export async function checkedPrices(
  options: readonly FlatOption[],
  greeks: boolean,
  runOptions: BatchOptions,
): Promise<(CheckedPrice | undefined)[]> {
  const columns = columnsOf(options);
  const at = (spot: Float64Array): ReturnType<typeof run<Output, never>> => {
    const { call } = new AmericanRows({ ...columns, spot }, 'volatility', 'batch');
    return run(kernelOf(greeks), call, inFloat64(runOptions));
  };
  const { outputs, runtime } = await at(columns.spot);
  const edges = outputs.exerciseBoundary.map((boundary, row) => boundary * (1 - columns.right[row] * 1e-12));
  const isEdge = (edge: number): boolean => edge > 0 && edge < Infinity;
  const onEdges = edges.some(isEdge) ? (await at(edges)).outputs.value : [];
  return options.map(({ spot, strike }, row) => {
    if (outputs.price[row] < 0) return undefined;
    const [sign, edge] = [columns.right[row], edges[row]];
    // A call's error is in proportion to the spot.
    const scale = sign > 0 ? Math.min(spot / edge, 1) : 1;
    return {
      price: outputs.price[row],
      error: isEdge(edge) ? Math.abs(onEdges[row] - sign * (edge - strike)) * scale : 0,
      ...(greeks && { greeks: greeksOf((name) => outputs[name][row]) }),
      runtime,
    };
  });
}
