// Steps 1 to 5 of Hernandez's training set: the calibrated history as a table of standardised rows, and the way back.
import { refuse } from '@kolmo/kernel/errors';
import { pauser } from '@kolmo/kernel/pause';
import { discountFactor, resolveMarket, type MarketInput } from '@kolmo/market';
import { joined } from '@kolmo/math';
import type { Swaptions } from '../model.js';
import { calibrationProblem } from '../problem.js';
import { areQuotable } from '../quotes/requoted.js';
import type { ProblemRequest } from '../request.js';
import { combination, principalAxes, restored, scalingOf, scoresOn } from '../rows.js';
import { standardised, thinned, type Rows } from '../rows.js';
import type { ParameterSpace } from '../space.js';
import { placesOf, resampler, type Place } from './grid.js';

export interface FittedDay {
  readonly request: ProblemRequest;
  readonly parameters: Readonly<Record<string, number>>;
}

/** What a row of the table stands for. */
export interface Scenario {
  readonly parameters: Float64Array;
  /** Zero rates, for swaptions. */
  readonly curve: { readonly times: number[]; readonly rates: number[] } | undefined;
  /** At each node, ln(market volatility / model volatility). */
  readonly errors: Float64Array;
}

export interface MarketRecord {
  readonly space: ParameterSpace;
  readonly nodes: readonly Place[];
  /** For each day: its free parameters, its curve's principal components and its errors. */
  readonly rows: Rows;
  readonly scenarioOf: (row: Float64Array) => Scenario;
}

const MOST_NODES = 200;
const CURVE_YEARS = [0.25, 1, 2, 3, 4, 5, 7, 10, 12, 15, 20, 25, 30, 40, 50, 75, 150];
const EXPLAINED_VARIANCE = 0.995;
/** Something that stood still in the history may yet move by this: a share of the usual range, a rate, a share. */
const LEAST_SPREAD = { parameter: 0.02, rate: 0.001, error: 0.005 };

function curveTimes({ expiry, tenor }: Swaptions): number[] {
  const horizon = expiry.reduce((last, each, i) => Math.max(last, each + tenor[i]), 0);
  return CURVE_YEARS.slice(0, 1 + CURVE_YEARS.findIndex((years) => years >= Math.min(horizon, 150)));
}

function zeroRates({ market, quotes }: ProblemRequest, times: readonly number[]): Float64Array {
  if (times.length === 0) return new Float64Array();
  const resolved = resolveMarket({ date: (quotes as { date?: string }).date, ...market } as MarketInput);
  return Float64Array.from(times, (time) => -Math.log(discountFactor(resolved, time)) / time);
}

export async function recordOf(days: readonly FittedDay[], signal?: AbortSignal): Promise<MarketRecord> {
  const pause = pauser(signal);
  const seen = [];
  for (const { request, parameters } of days) {
    const problem = await calibrationProblem(request);
    const { space, instruments, volatilities } = problem;
    const x = space.within(parameters);
    const ratios = (await problem.modelVolatilities(x)).map((fitted, i) => volatilities[i] / fitted);
    if (areQuotable(ratios)) seen.push({ request, space, instruments, x, errors: ratios.map(Math.log) });
    await pause();
  }
  if (seen.length === 0)
    refuse('days', 'has no day on which the fitted model gives every quote a volatility');
  const { space, instruments } = seen.reduce((a, b) => (b.errors.length >= a.errors.length ? b : a));
  if (space.free.length === 0) refuse('fixed', 'leaves no parameter to learn');
  const nodes = thinned(placesOf(instruments), MOST_NODES);
  const times = 'book' in instruments ? curveTimes(instruments) : [];

  // The unit cube is linear in the logarithms of positive parameters.
  const points = seen.map(({ x }) => space.toUnit(x));
  const curves = seen.map(({ request }) => zeroRates(request, times));
  const errors = seen.map((day) => resampler(placesOf(day.instruments), nodes)(day.errors));
  const ofPoints = scalingOf(points, () => LEAST_SPREAD.parameter);
  const ofCurves = scalingOf(curves, () => LEAST_SPREAD.rate);
  const ofErrors = scalingOf(errors, () => LEAST_SPREAD.error);
  const shapes = curves.map((curve) => standardised(curve, ofCurves));
  // A parallel shift is always among the components, even if the curve never moved.
  const shift = ofCurves.spread.map((spread) => LEAST_SPREAD.rate / spread);
  const { directions, deviations } = principalAxes([...shapes, shift], EXPLAINED_VARIANCE);

  const rows = seen.map((_, k) =>
    joined([
      standardised(points[k], ofPoints),
      scoresOn(directions, shapes[k]).map((score, j) => score / deviations[j]),
      standardised(errors[k], ofErrors),
    ]),
  );
  const [curveAt, errorsAt] = [space.free.length, space.free.length + directions.length];
  const scenarioOf = (row: Float64Array): Scenario => {
    const scores = deviations.map((deviation, j) => deviation * row[curveAt + j]);
    const rates = [...restored(combination(directions, scores, times.length), ofCurves)];
    return {
      parameters: space.fromUnit(restored(row.subarray(0, curveAt), ofPoints)),
      curve: times.length > 0 ? { times, rates } : undefined,
      errors: restored(row.subarray(errorsAt), ofErrors),
    };
  };
  return { space, nodes, rows, scenarioOf };
}
