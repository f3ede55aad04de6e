// Dugas, Bengio, Bélisle, Nadeau and Garcia (2009): a sum of softplus units in the strike times sigmoids in time. With
// positive weights a price is convex in the strike and rising in time. Its gain with time must also grow towards the money,
// which holds only out of the money, so the sum is taken as the put: most of an index's quotes lie below the forward.
import {
  add,
  column,
  defineKernel,
  div,
  exp,
  log,
  max,
  mul,
  rowFunction,
  slice,
  stack,
  sub,
  sum,
} from '@kolmo/kernel';
import type { Expr } from '@kolmo/kernel';
import { defineResiduals, sigmoid, softplus, trainGaussNewton, variable } from '@kolmo/nn';
import { spread } from '../grids.js';
import type { Fitted, FitOptions, Shape, Smile, State } from '../method.js';
import { callLabels } from './labels.js';
import { priceShape } from './shapes.js';

const UNITS = 32;
const KINDS = 5;
const ITERATIONS = 300;
/** Added to each spread, as a share of the forward. So few units cannot follow the tightest quotes, and trying spoils the rest. */
const LOOSENESS = 2e-3;

/** The sizes sum to less than 1, each hinge starts from 0 and the payoff is a floor, so the bounds are hard too. */
function callOf(weights: Expr): Expr {
  const [size, sharpness, strike, pace, delay] = Array.from({ length: KINDS }, (_, kind) =>
    slice(weights, kind * UNITS, UNITS),
  );
  const hingeAt = (x: Expr | number): Expr =>
    div(softplus(mul(exp(sharpness), sub(x, strike))), exp(sharpness));
  const growth = sigmoid(add(mul(exp(pace), log(column('time'))), delay));
  const units = mul(exp(size), mul(sub(hingeAt(column('x')), hingeAt(0)), growth));
  const put = div(sum(units), add(1, sum(exp(size))));
  return max(add(put, sub(1, column('x'))), 0);
}

/** Sharp hinges near the money that are always on, and softer ones that come on at the quoted times. */
function startOf(smiles: readonly Smile[]): number[] {
  const units = spread(UNITS, (share) => share).map((share, unit) => {
    const { level, time } = smiles[Math.round(share * (smiles.length - 1))];
    const [deviation, isEarly] = [level * Math.sqrt(time), unit % 2 === 0];
    const strike = Math.exp(deviation * (((unit * 0.618) % 1) * 3 - 2));
    return [
      Math.log((isEarly ? 180 : 20) / UNITS),
      -Math.log(deviation / 2),
      strike,
      isEarly ? -2 : 0,
      isEarly ? 3 : -Math.log(time),
    ];
  });
  return Array.from({ length: KINDS }, (_, kind) => units.map((unit) => unit[kind])).flat();
}

export async function fit(
  smiles: readonly Smile[],
  { device, threads, signal }: FitOptions,
): Promise<Fitted<State>> {
  const labels = callLabels(smiles);
  const residuals = defineResiduals({
    parts: { weights: variable({ length: KINDS * UNITS }) },
    residual: ({ weights }) => div(sub(callOf(weights), column('call')), add(column('spread'), LOOSENESS)),
  });
  const columns = Object.fromEntries(
    (['x', 'time', 'call', 'spread'] as const).map((name) => [name, labels.map((label) => label[name])]),
  );
  const options = {
    rows: labels.length,
    columns,
    start: startOf(smiles),
    iterations: ITERATIONS,
    device,
    threads,
    signal,
  };
  const { weights, reason } = await trainGaussNewton(residuals, options);
  return { state: { weights }, converged: reason !== 'iterations' };
}

export function open({ weights }: State): Shape {
  const call = rowFunction(defineKernel({ outputs: { call: callOf(stack([...weights])) } }), ['x', 'time']);
  return priceShape((x, time) => call(x, time)[0]);
}
