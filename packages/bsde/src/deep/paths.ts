// Where the networks learn: along paths that start near x0, near the other wanted points, and in the domain.
import { add, column, defineKernel, div, drawNormals, drawUniform, floor, gather, iota } from '@kolmo/kernel';
import { lookup, loop, max, mul, parameter, randomStream, slice, sqrt, sub, toInt } from '@kolmo/kernel';
import { toReal, type Expr, type Kernel, type Value } from '@kolmo/kernel';
import { seededUniform } from '@kolmo/math/seeded';
import { stateAt, type Forward } from '../forward.js';
import type { Task } from '../solver.js';

export type Stream = ReturnType<typeof randomStream>;
export type Values = Record<string, number | ArrayLike<number>>;

/** Starts scatter by up to this many deviations of X(T), so that the slope at a start is learned too. */
export const SCATTER = 0.3;
const [DOMAIN_STARTS, EULER_STEPS] = [2048, 16];

/** A row of a table that holds a time and then a state. */
export function siteAt(table: string, index: Value, dimension: number): { t: Expr; state: Expr } {
  const site = lookup(table, add(mul(toInt(index), dimension + 1), iota(dimension + 1)));
  return { t: gather(site, 0), state: slice(site, 1, dimension) };
}

export function startValues({ equation: { forward }, points, domain, seed }: Task): Values {
  const uniform = seededUniform(seed);
  const inDomain = Array.from({ length: domain ? DOMAIN_STARTS : 0 }, () => {
    // Independent coordinates would never come near a corner, so some starts lean one way, and some are pushed outwards.
    const [level, spread, pull] = [uniform(), Math.min(2 * uniform(), 1), Math.min(0.01 + 2 * uniform(), 1)];
    const share = (): number =>
      Math.min(Math.max(0.5 + (level + spread * (uniform() - level) - 0.5) / pull, 0), 1);
    const [low, high] = domain!;
    return { t: 0, x: low.map((x, i) => x + (high[i] - x) * share()) };
  });
  const wanted = points.filter(({ t }) => t < forward.horizon);
  const copies = Math.ceil(inDomain.length / 4 / wanted.length) || 1;
  const starts = [...Array.from({ length: copies }, () => wanted).flat(), ...inDomain];
  return {
    'deep.starts': Float64Array.from(starts.flatMap(({ t, x }) => [t, ...stateAt(forward, x)])),
    'deep.startCount': starts.length,
  };
}

/** The moves of W over `dt`. */
export function drawIncrements(forward: Forward, dt: Value, stream: Stream): [Expr, Stream] {
  const [normals, rest] = drawNormals(stream, forward.dimension);
  return [mul(sqrt(dt), forward.mix(normals)), rest];
}

export function drawStart(forward: Forward, stream: Stream): { t: Expr; state: Expr; stream: Stream } {
  const [which, second] = drawUniform(stream);
  const [size, third] = drawUniform(second);
  const { t, state } = siteAt(
    'deep.starts',
    floor(mul(which, parameter('deep.startCount'), 1 - 1e-6)),
    forward.dimension,
  );
  const [increments, rest] = drawIncrements(forward, parameter('horizon'), third);
  const scatter = mul(SCATTER, size, forward.coefficients(t, state).diffusion, increments);
  return { t, state: add(state, scatter), stream: rest };
}

/** A path's state at `time`. One that starts later waits where it is. */
export function drawState(forward: Forward, time: Value, stream: Stream): { state: Expr; stream: Stream } {
  const { t, ...start } = drawStart(forward, stream);
  const count = forward.isExact ? 1 : EULER_STEPS;
  const dt = div(max(sub(time, t), 0), count);
  return loop({
    count,
    state: start,
    step(before, k) {
      const [increments, rest] = drawIncrements(forward, dt, before.stream);
      return {
        state: forward.advance(add(t, mul(toReal(k), dt)), before.state, dt, increments),
        stream: rest,
      };
    },
  });
}

export const statesKernel = (forward: Forward): Kernel<'state'> =>
  defineKernel({ outputs: { state: drawState(forward, column('t'), randomStream({ stream: 1 })).state } });
