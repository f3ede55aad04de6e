// Where the equation is enforced. It has no boundary, so that is wherever paths from the box may go.
import { add, defineKernel, div, drawNormals, drawUniform, loop, lt, min, mul } from '@kolmo/kernel';
import { parameter } from '@kolmo/kernel';
import { randomStream, run, seedParameters, select, sqrt, square, sub, type Expr } from '@kolmo/kernel';
import { type RunOptions } from '@kolmo/kernel';
import { columnsOf, deviationOf, mean } from '@kolmo/math';
import { drawWidely, STREAMS } from '../sampling.js';
import { refuseNotFinite } from '../task.js';
import type { Equation, Site } from './equation.js';
import { isStochastic, startOf, type Units } from './model.js';

const EULER_STEPS = 32;
const WIDE_SHARE = 1 / 4;
const PILOT_ROWS = 4096;

/** The row's own site: at the horizon where `isEnd` holds, and otherwise at a random time. */
export function drawSite(equation: Equation, isEnd: Expr | boolean): Site {
  const { box, forward } = equation;
  const {
    place,
    state: first,
    t: start,
  } = startOf(equation, drawWidely(box.size, forward.dimension, WIDE_SHARE));
  const [when, stream] = drawUniform(randomStream({ stream: STREAMS.times }));
  const [width] = drawUniform(stream);
  // More sites lie near the horizon, where the solution bends most.
  const left = select(lt(when, 0.5), mul(2, when), square(sub(mul(2, when), 1)));
  const share = typeof isEnd === 'boolean' ? (isEnd ? 1 : sub(1, left)) : select(isEnd, 1, sub(1, left));
  const elapsed = mul(share, place.remaining);
  // A driver moves paths in ways that the drift does not show, so some go further. In many dimensions a slight
  // widening already reaches a shell that no ordinary path does.
  const reach = Math.min(3 / Math.sqrt(forward.dimension), 1.5);
  const widening = add(1, mul(reach, sub(square(width), isStochastic(equation) ? 0.3 : 0.1)));
  const count = forward.isExact ? 1 : EULER_STEPS;
  const dt = div(elapsed, count);
  const { state } = loop({
    count,
    state: { stream: randomStream({ stream: STREAMS.paths }), state: first },
    step(now, k) {
      const [normals, next] = drawNormals(now.stream, forward.dimension);
      const { drift, diffusion } = equation.coefficients({
        place,
        t: add(start, mul(k, dt)),
        state: now.state,
      });
      const shock = mul(widening, sqrt(dt), forward.mix(normals));
      return { stream: next, state: add(now.state, mul(drift, dt), mul(diffusion, shock)) };
    },
  });
  return { place, t: min(add(start, elapsed), parameter('horizon')), state };
}

export async function unitsOf(equation: Equation, seed: number, options: RunOptions): Promise<Units> {
  const { dimension } = equation.forward;
  const [inner, end] = [drawSite(equation, false), drawSite(equation, true)];
  const kernel = defineKernel({ outputs: { state: inner.state, terminal: equation.terminal(end) } });
  const call = { rows: PILOT_ROWS, parameters: { ...equation.values, ...seedParameters(seed) } };
  const { state, terminal } = (await run(kernel, call, { ...options, precision: 'float64' })).outputs;
  if (![state, terminal].every((values) => values.every(Number.isFinite)))
    refuseNotFinite('states or terminal values');
  const columns = columnsOf(state, dimension);
  const level = mean(terminal);
  return {
    centre: Float64Array.from(columns, (column) => mean(column)),
    scales: Float64Array.from(columns, (column) => 1 / deviationOf(column)),
    level,
    spread: Math.max(deviationOf(terminal), 0.01 * Math.abs(level)) || 1,
  };
}
