// One Newton step on the trained networks, by simulation. To first order their error at a point is the mean of their
// later residuals, discounted at ∂driver/∂y, along paths that drift by ∂driver/∂z and end where the obstacle binds.
import {
  abs,
  add,
  column,
  defineKernel,
  div,
  dot,
  exp,
  gradient,
  gt,
  independent,
  loop,
  max,
} from '@kolmo/kernel';
import {
  min,
  mul,
  parameter,
  randomStream,
  select,
  sqrt,
  sub,
  toInt,
  type Expr,
  type Kernel,
} from '@kolmo/kernel';
import { bind } from '@kolmo/nn';
import { finiteOrZero } from '../cubes/frame.js';
import type { Equation } from '../equation.js';
import { drawIncrements, siteAt } from './paths.js';
import { STEP, STEPS, timeOf, ValueFunction, type Parts, type Reading } from './value.js';

export type CheckKernel = Kernel<'miss' | 'value', 'remainder'>;

/** The error of Z, in those of Y over the root of the horizon. */
export const ROUGHNESS = 3;
/** What a wrong boundary loses on a path that stops, in errors of Y. Near the boundary little is at stake. */
const STOPPING_LOSS = 0.1;

/** The driver's slopes, and what they leave out if Y is wrong by `deep.doubt` and Z in proportion. */
function linearised(
  { driver, forward }: Equation,
  t: Expr,
  state: Expr,
  at: Reading,
): Record<'rate' | 'push' | 'rest', Expr> {
  const x = forward.pointOf(state);
  const [y, z] = [independent(at.y), independent(at.z)];
  const [rate, push] = gradient(driver({ t, x, y, z }), [y, z]).gradient.map(finiteOrZero);
  const doubt = parameter('deep.doubt');
  const stretch = div(mul(ROUGHNESS, doubt), sqrt(mul(parameter('horizon'), max(dot(at.z, at.z), 1e-30))));
  const [up, down] = [1, -1].map((sign) =>
    driver({ t, x, y: add(at.y, mul(sign, doubt)), z: mul(at.z, add(1, mul(sign, stretch))) }),
  );
  // Any drift keeps the residual's mean, so a wild one is cut to two deviations a step.
  const tame = min(1, div(2, sqrt(max(mul(STEP, dot(push, push)), 1e-30))));
  return { rate, push: mul(tame, push), rest: finiteOrZero(abs(sub(mul(0.5, add(up, down)), at.f))) };
}

/** A row is a path from a site. `value` is a sample of the value of going on there, and `miss` that less the network's. */
export function checkKernel(equation: Equation, parts: Parts): CheckKernel {
  const { forward } = equation;
  const networks = new ValueFunction(equation, bind(parts).value);
  const { t: from, state: start } = siteAt('deep.sites', column('site'), forward.dimension);
  const none = mul(0, start);
  const end = loop({
    count: add(STEPS, toInt(1)),
    state: {
      state: start,
      stream: randomStream({ stream: 2, substream: STEPS }),
      // Of the step that ends on this date: its length and drift, the driver less that drift's part, and Y + Z dW.
      last: { dt: 0, push: none, f: 0, y: 0 },
      weight: 1,
      first: 0,
      miss: 0,
      remainder: 0,
    },
    step({ state, last, ...before }, date) {
      const isUnderWay = gt(last.dt, 0);
      const { isStopped, ...now } = networks.at(date, state, isUnderWay);
      const gain = mul(last.dt, networks.overStep(date, last.f, sub(now.f, dot(last.push, now.z))));
      const residual = select(isUnderWay, mul(before.weight, sub(add(now.y, gain), last.y)), 0);

      const t = max(timeOf(date), from);
      const dt = max(sub(timeOf(min(add(date, 1), STEPS)), t), 0);
      const { rate, push, rest } = linearised(equation, t, state, now);
      const [increments, stream] = drawIncrements(forward, dt, before.stream);
      const weight = mul(before.weight, sub(1, isStopped), exp(mul(rate, mul(0.5, add(last.dt, dt)))));
      const wrongStop = mul(before.weight, isStopped, parameter('deep.doubt'), STOPPING_LOSS);
      return {
        state: forward.advance(t, state, dt, add(increments, mul(dt, push))),
        stream,
        last: { dt, push, f: sub(now.f, dot(push, now.z)), y: add(now.y, dot(now.z, increments)) },
        weight,
        first: select(isUnderWay, before.first, now.y),
        miss: add(before.miss, residual),
        remainder: add(before.remainder, mul(weight, dt, rest), wrongStop),
      };
    },
  });
  return defineKernel({
    outputs: { miss: end.miss, value: add(end.first, end.miss) },
    sums: { remainder: end.remainder },
  });
}
