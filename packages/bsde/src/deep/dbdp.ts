// Deep backward dynamic programming (Huré, Pham and Warin, 2020; their second scheme, with Z as the slope of Y). Going
// back, each date's network is fitted to the next date's Y through one step, and starts from that date's weights.
import {
  add,
  div,
  dot,
  intParameter,
  loop,
  mul,
  parameter,
  randomStream,
  square,
  sub,
  toReal,
} from '@kolmo/kernel';
import type { Runtime } from '@kolmo/kernel';
import {
  bind,
  cosine,
  defineObjective,
  parametersOf,
  initialWeights,
  train,
  type Objective,
} from '@kolmo/nn';
import { structureCache } from '@kolmo/sde/engine';
import type { Equation } from '../equation.js';
import type { Learner } from './learner.js';
import { drawIncrements, drawState } from './paths.js';
import { partsOf, STEP, STEPS, timeOf, ValueFunction, type Parts } from './value.js';

const objectives = structureCache<Objective<Parts>>(16);
/** The first fit of a grid has no close neighbour to start from, and gets this many times the iterations. */
const FIRST_FIT = 6;

function objectiveOf(equation: Equation, hidden: readonly number[]): Objective<Parts> {
  const { forward } = equation;
  const parts = partsOf(forward.dimension, hidden);
  const later = new ValueFunction(equation, bind(parts, 'later').value);
  const date = intParameter('deep.date');
  const [t, next] = [timeOf(date), add(date, 1)];
  return defineObjective({
    parts,
    loss({ value: network }) {
      const { state, stream } = drawState(forward, t, randomStream());
      const [increments] = drawIncrements(forward, STEP, stream);
      // Mirrored steps part the miss into an even half, which teaches Y, and an odd half, which teaches Z.
      const target = loop({
        count: 2,
        state: { y: 0, f: 0, odd: 0 },
        step(sums, side) {
          const sign = sub(1, mul(2, toReal(side)));
          const { y, f } = later.at(next, forward.advance(t, state, STEP, mul(sign, increments)));
          return {
            y: add(sums.y, mul(0.5, y)),
            f: add(sums.f, mul(0.5, f)),
            odd: add(sums.odd, mul(0.5, sign, add(y, mul(STEP, f)))),
          };
        },
      });
      const { y, z, f } = new ValueFunction(equation, network).held(date, state);
      const even = sub(add(target.y, mul(STEP, later.overStep(next, f, target.f))), y);
      const odd = sub(target.odd, dot(z, increments));
      const misses = add(square(even), mul(0.1, toReal(STEPS), square(odd)));
      return div(misses, square(parameter('deep.size')));
    },
  });
}

export const dbdp: Learner = (equation, { hidden, iterations, batch, rate }) => {
  const objective = objectives(`${equation.key} ${hidden.join()}`, () => objectiveOf(equation, hidden));
  const { parts } = objective;
  let nearestEnd: Float64Array | undefined;
  return {
    kernel: objective.stepKernel,
    rowsAt: (steps) => (steps + FIRST_FIT) * iterations * batch,
    async fit(steps, options, onProgress) {
      const networks: Float64Array[] = [];
      let runtime: Runtime | undefined;
      for (let date = steps - 1; date >= 0; date--) {
        const start = networks[0] ?? nearestEnd ?? initialWeights(parts, options.seed);
        const isFirst = networks.length === 0;
        const fit = await train(objective, {
          ...options,
          seed: (options.seed! % 2 ** 31) * 2 ** 18 + steps * 2 ** 9 + date,
          parameters: {
            ...options.parameters,
            ...parametersOf({ parts, weights: start }, 'later'),
            'deep.date': date,
          },
          start,
          steps: isFirst ? FIRST_FIT * iterations : iterations,
          batch,
          rate: cosine(isFirst ? 4 * rate : rate, { warmup: 0.1 }),
          beta2: 0.99,
          clip: 10,
        });
        networks.unshift(fit.weights);
        runtime = fit.runtime;
        onProgress(1 - date / steps);
      }
      nearestEnd = networks.at(-1);
      return { networks, runtime: runtime! };
    },
  };
};
