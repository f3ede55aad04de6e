// The deep BSDE method (E, Han and Jentzen, 2017): Y is stepped forward along a path under the network's Z, and should
// end at the terminal value. Here it is started from the network's Y on every date, so that Y is learned as a function.
import {
  add,
  div,
  dot,
  gt,
  loop,
  max,
  mul,
  parameter,
  randomStream,
  select,
  square,
  sub,
  toReal,
} from '@kolmo/kernel';
import type { Expr } from '@kolmo/kernel';
import { cosine, defineObjective, train, type Objective } from '@kolmo/nn';
import { structureCache } from '@kolmo/sde/engine';
import type { Equation } from '../equation.js';
import { drawIncrements, drawStart } from './paths.js';
import type { Learner } from './learner.js';
import { partsOf, STEPS, timeOf, ValueFunction, type Parts } from './value.js';

const objectives = structureCache<Objective<Parts>>(16);

function objectiveOf(equation: Equation, hidden: readonly number[]): Objective<Parts> {
  const { forward } = equation;
  return defineObjective({
    parts: partsOf(forward.dimension, hidden),
    loss({ value: network }) {
      const value = new ValueFunction(equation, network);
      const { t: from, ...start } = drawStart(forward, randomStream());
      const spanOf = (date: Expr): Expr => max(sub(timeOf(add(date, 1)), max(timeOf(date), from)), 0);
      // `gain` is what Y has moved by. The Y that starts on a date ends at its `rest` plus the final gain.
      const end = loop({
        count: STEPS,
        state: { ...start, gain: 0, f: 0, dt: 0, count: 0, rests: 0, squares: 0 },
        step(before, date) {
          const [t, dt] = [max(timeOf(date), from), spanOf(date)];
          const { y, z, f } = value.held(date, before.state, t);
          const gain = sub(before.gain, mul(before.dt, value.overStep(date, before.f, f)));
          const isOn = select(gt(dt, 0), 1, 0);
          const rest = mul(isOn, standardised(sub(y, gain)));
          const [increments, stream] = drawIncrements(forward, dt, before.stream);
          return {
            state: forward.advance(t, before.state, dt, increments),
            stream,
            gain: add(gain, dot(z, increments)),
            f,
            dt,
            count: add(before.count, isOn),
            rests: add(before.rests, rest),
            squares: add(before.squares, square(rest)),
          };
        },
      });
      const { y, f } = value.terminal(end.state);
      const needed = standardised(add(sub(y, end.gain), mul(end.dt, value.overStep(STEPS, end.f, f))));
      const misses = add(end.squares, mul(needed, sub(mul(end.count, needed), mul(2, end.rests))));
      return div(misses, toReal(STEPS));
    },
  });
}

const standardised = (y: Expr): Expr => div(sub(y, parameter('deep.level')), parameter('deep.size'));

/** One network serves all dates, and each finer grid trains it further. */
export const deepBsde: Learner = (equation, { hidden, iterations, batch, rate }) => {
  const objective = objectives(`${equation.key} ${hidden.join()}`, () => objectiveOf(equation, hidden));
  let start: Float64Array | undefined;
  return {
    kernel: objective.stepKernel,
    rowsAt: () => iterations * batch,
    async fit(_, options, onProgress) {
      const fit = await train(objective, {
        ...options,
        start,
        steps: iterations,
        batch,
        rate: cosine(start ? rate / 2 : rate),
        beta2: 0.99,
        clip: 10,
        onProgress: ({ step }) => onProgress(step / iterations),
      });
      start = fit.weights;
      return { networks: [start], runtime: fit.runtime };
    },
  };
};
