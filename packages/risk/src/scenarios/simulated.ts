// Correlated normal or Student t shocks. A scenario is a function of the seed and its number, so only numbers travel.
import { add, broadcast, column, div, drawNormals, drawUniform, type Expr, gather } from '@kolmo/kernel';
import { defineKernel, formula, loop, lt, matVec, max, min, mul, parameter } from '@kolmo/kernel';
import {
  drawNormalPair,
  randomStream,
  type RandomStream,
  run,
  seedParameters,
  sqrt,
  toInt,
} from '@kolmo/kernel';
import { refuse } from '@kolmo/kernel/errors';
import { quote } from '@kolmo/kernel/messages';
import { checkSettings, oneOf, wholeNumber } from '@kolmo/kernel/settings';
import { correlationFactor } from '@kolmo/math';
import type { Coding } from '../revalue/book.js';
import { decode, indices } from '../revalue/revaluation.js';
import type { ShockKind } from '../trade.js';
import { chunkRows, MOST_SCENARIOS, SAMPLE_ROWS, SHOCK_KINDS, type Source } from './source.js';

export interface SimulatedFactor {
  /** The standard deviation of its shock over a year. It grows as the root of the horizon. */
  readonly volatility: number;
  /** Default `log`. */
  readonly shock?: ShockKind | undefined;
  /** The mean of its shock over a year. Default 0. */
  readonly drift?: number | undefined;
}

export interface SimulatedScenarios {
  readonly count: number;
  readonly factors: Readonly<Record<string, SimulatedFactor>>;
  /** One for all pairs, or a matrix in the order of `factors`. Default 0. */
  readonly correlation?: number | readonly (readonly number[])[] | undefined;
  /** Above 2. It makes the shocks jointly Student t, with the same deviations and correlations. By default they are normal. */
  readonly degreesOfFreedom?: number | undefined;
  /** Default 1. */
  readonly seed?: number | undefined;
}

/** Apart from the streams of the pricers, which may have the same seed. */
const STREAM = 0x7269736b;
const SURVEYED_BY_A_ROW = 256;
/** Each is accepted with a chance above 0.95. */
const MOST_TRIES = 16;

/** A gamma draw of a shape above 1, by Marsaglia and Tsang's rejection. */
function drawGamma(stream: RandomStream, shape: Expr): Expr {
  const d = formula('shape - 1 / 3', { shape });
  return loop({
    count: MOST_TRIES,
    state: { stream, value: 0 },
    while: ({ value }) => lt(value, Number.MIN_VALUE),
    step(state) {
      const [[x], afterNormal] = drawNormalPair(state.stream);
      const [u, next] = drawUniform(afterNormal);
      const v = formula('(1 + x / sqrt(9 * d))^3', { x, d });
      const value = formula('v > 0 && log(u) < x^2 / 2 + d * (1 - v + log(v)) ? d * v : 0', { x, u, v, d });
      return { stream: next, value };
    },
  }).value;
}

function shocksOf(scenario: Expr, width: number, rank: number, isNormal: boolean): Expr {
  const [normals, stream] = drawNormals(randomStream({ stream: STREAM, index: scenario }), rank);
  const moves = matVec(parameter('loadings', width * rank), normals);
  const half = mul(0.5, parameter('freedom'));
  const scaled = isNormal ? moves : mul(moves, sqrt(div(add(half, -1), drawGamma(stream, half))));
  return add(parameter('means', width), scaled);
}

function checkedFactor(factor: SimulatedFactor, field: string): Required<SimulatedFactor> {
  checkSettings(field, factor, ['volatility', 'shock', 'drift']);
  const { volatility, shock = 'log', drift = 0 } = factor;
  if (!(Number.isFinite(volatility) && volatility >= 0))
    refuse(`${field}.volatility`, `must be a number from 0 up, got ${quote(volatility)}`);
  if (!Number.isFinite(drift)) refuse(`${field}.drift`, `must be a finite number, got ${quote(drift)}`);
  return { volatility, shock: oneOf(`${field}.shock`, shock, SHOCK_KINDS), drift };
}

export function simulatedSource(scenarios: SimulatedScenarios, horizon: number): Source {
  checkSettings('scenarios', scenarios, ['count', 'factors', 'correlation', 'degreesOfFreedom', 'seed']);
  const { correlation = 0, degreesOfFreedom: freedom, seed = 1 } = scenarios;
  const count = wholeNumber('scenarios.count', scenarios.count, 1, MOST_SCENARIOS);
  if (horizon === 0) refuse('horizon', 'must be above 0 to simulate scenarios');
  if (freedom !== undefined && !(freedom > 2 && freedom < Infinity))
    refuse(
      'scenarios.degreesOfFreedom',
      `must be above 2, for the shocks to have a variance, got ${quote(freedom)}`,
    );
  const factors = Object.entries(scenarios.factors).map(([name, factor]) => ({
    name,
    ...checkedFactor(factor, `scenarios.factors.${name}`),
  }));
  const { length: width } = factors;
  const matrix =
    typeof correlation === 'number'
      ? factors.map((_, i) => indices(width).map((j) => (i === j ? 1 : correlation)))
      : correlation;
  if (matrix?.length !== width)
    refuse(
      'scenarios.correlation',
      `must be a number or have a row for each of the ${width} factors, got ${quote(matrix)}`,
    );
  const { factor, rank } = correlationFactor(matrix, 'scenarios.correlation');
  const loadings = factors.flatMap(({ volatility }, i) =>
    indices(rank).map((k) => volatility * Math.sqrt(horizon) * factor[i * width + k]),
  );
  const parameters = {
    ...seedParameters(seed),
    loadings: Float64Array.from(loadings),
    means: Float64Array.from(factors, ({ drift }) => drift! * horizon),
    freedom: freedom ?? 0,
  };
  const shocks = (scenario: Expr): Expr => shocksOf(scenario, width, rank, freedom === undefined);
  const coding: Coding = { width: 1, parameters, shocks: (code) => shocks(toInt(gather(code, 0))) };
  const numbers = (from: number, length: number, step = 1): Float64Array =>
    Float64Array.from({ length }, (_, k) => from + k * step);

  return {
    factors: factors.map(({ name, shock }) => ({ name, shock: shock! })),
    coding,
    *chunks() {
      const most = chunkRows(width);
      for (let first = 0; first < count; first += most) yield numbers(first, Math.min(most, count - first));
    },
    async survey(options) {
      const ends = loop({
        count: SURVEYED_BY_A_ROW,
        state: { low: broadcast(Infinity, width), high: broadcast(-Infinity, width) },
        step({ low, high }, k) {
          const drawn = shocks(toInt(min(add(column('first'), k), parameter('last'))));
          return { low: min(low, drawn), high: max(high, drawn) };
        },
      });
      const rows = Math.ceil(count / SURVEYED_BY_A_ROW);
      const columns = { first: numbers(0, rows, SURVEYED_BY_A_ROW) };
      const call = { rows, columns, parameters: { ...parameters, last: count - 1 } };
      const { outputs } = await run(defineKernel({ outputs: ends }), call, options);
      const [low, high] = [outputs.low.slice(0, width), outputs.high.slice(0, width)];
      outputs.low.forEach((x, k) => (low[k % width] = Math.min(low[k % width], x)));
      outputs.high.forEach((x, k) => (high[k % width] = Math.max(high[k % width], x)));
      // Another kernel may round the same scenario differently.
      const margins = high.map((x, i) => 1e-9 * (x - low[i]));
      return {
        count,
        low: low.map((x, i) => x - margins[i]),
        high: high.map((x, i) => x + margins[i]),
        sample: await decode(coding, numbers(0, Math.min(count, SAMPLE_ROWS)), options),
        checksum: JSON.stringify([count, factors, correlation, freedom, seed]),
      };
    },
  };
}
