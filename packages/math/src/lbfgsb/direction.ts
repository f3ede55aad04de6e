// The step of Byrd, Lu, Nocedal and Zhu (1995), with the projection of Morales and Nocedal (2011).
import { dot } from '../dot.js';
import type { Curvature } from './curvature.js';

/** Bounds on a step: `lower <= 0 <= upper`. */
export interface Room {
  readonly lower: Float64Array;
  readonly upper: Float64Array;
}

/** How many times `rate` fits between `from` and the bound that it moves towards. */
const reach = ({ lower, upper }: Room, i: number, from: number, rate: number): number =>
  rate === 0 ? Infinity : ((rate > 0 ? upper[i] : lower[i]) - from) / rate;

export const longestStep = (room: Room, direction: Float64Array, from?: Float64Array): number =>
  direction.reduce((least, rate, i) => Math.min(least, reach(room, i, from?.[i] ?? 0, rate)), Infinity);

const clamped = (step: Float64Array, { lower, upper }: Room): Float64Array =>
  step.map((entry, i) => Math.min(Math.max(entry, lower[i]), upper[i]));

/** The model's first minimum along the steepest descent, bent at the bounds. */
function cauchyStep(gradient: Float64Array, room: Room, { theta, parts }: Curvature): Float64Array {
  const times = gradient.map((slope, i) => reach(room, i, 0, -slope));
  const rates = gradient.map((slope, i) => (times[i] > 0 ? -slope : 0));
  const bends = [...times.keys()].filter((i) => times[i] > 0 && times[i] < Infinity);
  bends.sort((i, j) => times[i] - times[j]);
  // Products of each part with the direction, and with the step so far.
  const moving = parts.map(({ vector }) => dot(vector, rates));
  const moved = parts.map(() => 0);
  let [speed, time] = [dot(rates, rates), 0];
  for (let next = 0; speed > 0; next++) {
    const slope = parts.reduce(
      (sum, { sign }, p) => sum + sign * moving[p] * moved[p],
      (theta * time - 1) * speed,
    );
    const bend = parts.reduce((sum, { sign }, p) => sum + sign * moving[p] ** 2, theta * speed);
    const best = time + Math.max(-slope / Math.max(bend, Number.EPSILON * theta * speed), 0);
    const i = bends[next];
    if (i === undefined || best < times[i]) {
      time = best;
      break;
    }
    parts.forEach(({ vector }, p) => {
      moved[p] += (times[i] - time) * moving[p];
      moving[p] -= rates[i] * vector[i];
    });
    [speed, time] = [speed - rates[i] ** 2, times[i]];
  }
  return clamped(
    rates.map((rate) => rate * time),
    room,
  );
}

/** Minimises the model over the coordinates that `start` leaves free. Conjugate gradients end at its rank. */
function freeStep(
  gradient: Float64Array,
  room: Room,
  curvature: Curvature,
  start: Float64Array,
): Float64Array {
  const free = (x: Float64Array): Float64Array =>
    x.map((entry, i) => (start[i] > room.lower[i] && start[i] < room.upper[i] ? entry : 0));
  const step = new Float64Array(start.length);
  const residual = free(curvature.times(start).map((entry, i) => -entry - gradient[i]));
  const direction = residual.slice();
  let size = dot(residual, residual);
  for (let left = 2 * curvature.parts.length + 1, least = 1e-24 * size; left > 0 && size > least; left--) {
    const product = free(curvature.times(direction));
    const length = size / dot(direction, product);
    if (!(length > 0 && length < Infinity)) break;
    for (let i = 0; i < step.length; i++) {
      step[i] += length * direction[i];
      residual[i] -= length * product[i];
    }
    const before = size;
    size = dot(residual, residual);
    for (let i = 0; i < step.length; i++) direction[i] = residual[i] + (size / before) * direction[i];
  }
  return step;
}

export function searchDirection(gradient: Float64Array, room: Room, curvature: Curvature): Float64Array {
  const start = cauchyStep(gradient, room, curvature);
  const rest = freeStep(gradient, room, curvature, start);
  const after = (share: number): Float64Array =>
    clamped(
      start.map((entry, i) => entry + share * rest[i]),
      room,
    );
  const projected = after(1);
  return dot(projected, gradient) < 0 ? projected : after(Math.min(1, longestStep(room, rest, start)));
}
