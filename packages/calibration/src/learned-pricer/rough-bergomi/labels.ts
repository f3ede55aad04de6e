// Labels for the rough Bergomi surrogate. A path's ∫v dt and ∫√v dZ depend on neither the correlation, the level of
// the variance nor the strike, so one simulation labels many points. The end of Z is stratified, and spread wider
// than it should be so that paths reach the wings; a weight puts that right.
import { add, defineKernel, div, exp, formula, gather, ge, log, mul, normalQuantile } from '@kolmo/kernel';
import { parameter, row, run, seedParameters, select, sqrt, square, stack, sub } from '@kolmo/kernel';
import { toReal, type Expr, type Kernel } from '@kolmo/kernel';
import { sobolPoints } from '@kolmo/math';
import { blackFormula } from '@kolmo/pricing';
import type { ForwardVarianceCurve } from '@kolmo/sde';
import { type Noise, type NoiseSource, type Process, processOf, pseudoRandom, walk } from '@kolmo/sde/engine';
import type { PricerOptions } from '../../model.js';
import { controlled, type Effort, type Sums } from '../../models/simulated-smiles.js';
import { blackConverter } from '../../quotes/converter.js';
import { deviationShare, DOMAIN, shapeOf } from './coordinates.js';

type Input = keyof typeof DOMAIN;

export interface LabelSettings extends Effort {
  /** Each has its own roughness, swing and curve, and its own paths. */
  readonly simulations: number;
}

export interface Labels {
  readonly inputs: Record<Input, number[]>;
  /** The logarithm of volatility √T over `deviation`. */
  readonly values: number[];
}

const POINTS = 24;
const WIDENING = 1.5;
/** Any correlation but 0 and ±1 lets both integrals be read off the conditional forward and variance. */
const SIMULATED_RHO = -0.5;
const MOST_PIECES = 8;

/** The first normals of the steps are a Brownian bridge to `end` standard deviations. */
function bridgedTo(end: Expr): NoiseSource {
  const steps = parameter('steps');
  return (count, use) => {
    const free = pseudoRandom(count, use);
    if (use === 'dates') return free;
    const bridged: Noise<{ free: unknown; rest: Expr }> = {
      initial: { free: free.initial, rest: mul(end, sqrt(steps)) },
      draw({ free: before, rest }, index) {
        const { normals, state } = free.draw(before, index);
        const left = sub(steps, toReal(index));
        const z = formula('rest / left + sqrt(1 - 1 / left) * e', { rest, left, e: gather(normals, 0) });
        return { normals: stack([z, gather(normals, 1)]), state: { free: state, rest: sub(rest, z) } };
      },
    };
    return bridged as Noise<unknown>;
  };
}

function labelKernel(process: Process): Kernel<never, Sums> {
  const quantile = normalQuantile(div(add(toReal(row()), 0.5), parameter('paths')));
  const weight = mul(WIDENING, exp(mul((1 - WIDENING ** 2) / 2, square(quantile))));
  const noise = bridgedTo(mul(WIDENING, quantile));
  const { gaussian } = walk(process, { start: () => ({}), observe: () => ({}) }, { noise }).last;
  const variance = div(gaussian!.variance, 1 - SIMULATED_RHO ** 2);
  const driven = add(div(log(gaussian!.forward), SIMULATED_RHO), mul(SIMULATED_RHO / 2, variance));

  const [along, across, strike] = ['along', 'across', 'strike'].map((name) => parameter(name, POINTS));
  const forward = exp(sub(mul(along, driven), mul(0.5, square(along), variance)));
  const terms = {
    sign: select(ge(strike, 1), 1, -1),
    forward,
    strike,
    deviation: mul(across, sqrt(variance)),
  };
  const value = mul(weight, blackFormula(terms));
  const control = add(1, mul(weight, sub(forward, 1)));
  return defineKernel({
    sums: { value, product: mul(value, control), forward: control, forwardSquare: square(control) },
  });
}

const between = (input: Input, share: number): number =>
  DOMAIN[input][0] + share * (DOMAIN[input][1] - DOMAIN[input][0]);
/** Crowds a share toward 0 and 1, where a fit has neighbours on one side only. */
const towardEnds = (share: number): number => share - 0.1 * Math.sin(2 * Math.PI * share);

/** A curve on [0, 1] with a mean of 1: a trend and a scatter in its logarithm, shrunk into the domain. */
function curveAt([count, trend, scatter, ...rest]: Float64Array): ForwardVarianceCurve {
  const pieces = 1 + Math.floor(count * MOST_PIECES);
  const times = [...rest.slice(0, pieces - 1).sort((a, b) => a - b), 1];
  const logs = times.map(
    (time, k) => (2 * trend - 1) * (time + (times[k - 1] ?? 0)) + 2 * scatter * rest[MOST_PIECES + k],
  );
  for (let size = 1; ; size *= 0.8) {
    const variances = logs.map((level) => Math.exp(size * level));
    const { total, ...moments } = shapeOf({ times, variances }, 1);
    if (Object.entries(moments).every(([name, value]) => Math.abs(value) <= DOMAIN[name as Input][1]))
      return { times, variances: variances.map((variance) => variance / total) };
  }
}

export async function roughBergomiLabels(
  { simulations, paths, steps }: LabelSettings,
  { seed = 1, ...options }: PricerOptions,
): Promise<Labels> {
  const dimension = 5 + 2 * MOST_PIECES;
  const draws = await sobolPoints({ count: simulations, dimension, seed });
  const pointDraws = await sobolPoints({ count: simulations * POINTS, dimension: 3, seed: seed + 1 });
  const names = Object.keys(DOMAIN) as Input[];
  const inputs = Object.fromEntries(names.map((name) => [name, [] as number[]])) as Labels['inputs'];
  const values: number[] = [];
  const [ones, each] = [new Float64Array(POINTS).fill(1), Float64Array.from(Array(POINTS).keys())];
  let kernel: Kernel<never, Sums> | undefined;

  for (let n = 0; n < simulations; n++) {
    const draw = draws.subarray(n * dimension, (n + 1) * dimension);
    const [hurst, swing] = [between('hurst', draw[0] ** 2), between('swing', towardEnds(draw[1]))];
    const forwardVariance = curveAt(draw.subarray(2));
    const shape = shapeOf(forwardVariance, 1);
    const points = Array.from(each, (k) => {
      const [a, b, c] = pointDraws.subarray(3 * (n * POINTS + k));
      const [rho, deviation] = [between('rho', a ** 1.5), between('deviation', 0.002 + 0.998 * b ** 2)];
      return { ...shape, hurst, swing, rho, deviation, strike: between('strike', towardEnds(c)) };
    });
    const root = each.map((k) => points[k].deviation / deviationShare(swing));
    const logStrike = each.map((k) => points[k].deviation * points[k].strike);
    const model = { type: 'rough-bergomi', forwardVariance, hurst, eta: swing, rho: SIMULATED_RHO } as const;
    const process = processOf({ model, market: { spot: 1, rate: 0 } });
    const parameters = {
      ...process.values({ dates: [1], steps: [steps] }),
      ...seedParameters(seed * simulations + n),
      paths,
      steps,
      along: root.map((size, k) => size * points[k].rho),
      across: root.map((size, k) => size * Math.sqrt(1 - points[k].rho ** 2)),
      strike: logStrike.map(Math.exp),
    };
    const { sums } = await run((kernel ??= labelKernel(process)), { rows: paths, parameters }, options);
    const convert = blackConverter({ expiry: ones, logStrike }, options);
    const { result } = (await convert('volatility', controlled(sums, each, paths))).outputs;
    points.forEach((point, k) => {
      for (const name of names) inputs[name].push(point[name]);
      values.push(Math.log(result[k] / point.deviation));
    });
  }
  return { inputs, values };
}
