import {
  add,
  and,
  drawUniform,
  exp,
  gather,
  iota,
  loop,
  lt,
  max,
  min,
  mul,
  randomStream,
} from '@kolmo/kernel';
import { scatter, select, square, sub, unset, type Expr } from '@kolmo/kernel';

/** Numbers drawn for one purpose are independent of those for another. */
export const STREAMS = {
  points: 0,
  paths: 1,
  check: 2,
  control: 3,
  times: 4,
  directions: 5,
  widening: 6,
} as const;

/** The row's own uniform point of [-1, 1] in each coordinate. */
export function drawUnit(size: number, stream: number = STREAMS.points): Expr {
  return loop({
    count: size,
    state: { stream: randomStream({ stream }), unit: unset(size) },
    step(state, k) {
      const [share, next] = drawUniform(state.stream);
      return { stream: next, unit: scatter(state.unit, k, sub(mul(2, share), 1)) };
    },
  }).unit;
}

const FEWEST_WIDENED = 5;

/**
 * Uniform points in many dimensions all have about the same mean and distance from the middle, while the spots of a
 * basket move together. So on a `share` of the rows, x is shrunk or stretched, and shifted along the diagonal.
 */
export function drawWidely(size: number, dimension: number, share: number): Expr {
  const unit = drawUnit(size);
  if (dimension < FEWEST_WIDENED) return unit;
  const draws = drawUnit(3, STREAMS.widening);
  const [chance, stretch, shift] = [0, 1, 2].map((k) => gather(draws, k));
  const factor = mul(0.5, square(add(stretch, 1)));
  const moved = add(mul(factor, unit), mul(1.25, max(sub(1, factor), 0), shift));
  const isMoved = and(lt(chance, 2 * share - 1), lt(iota(size), dimension));
  return select(isMoved, min(max(moved, -1), 1), unit);
}

/** A formula may have no derivative on the edge of the box itself. */
const INSIDE = 0.998;

/**
 * The same out to every corner, for x and, apart from it, for the other inputs. A small stretch leaves a point near the
 * diagonal. A great one leaves each coordinate at an end, and the shift says how many are high.
 */
export function drawToCorners(size: number, dimension: number, share: number): Expr {
  const [unit, draws] = [drawUnit(size), drawUnit(5, STREAMS.widening)];
  const [ofX, ofOthers] = [1, 3].map((k) => {
    const factor = exp(add(mul(5, gather(draws, k)), 1));
    return add(mul(factor, unit), mul(add(1, factor), gather(draws, k + 1)));
  });
  const moved = select(lt(iota(size), dimension), ofX, ofOthers);
  return select(lt(gather(draws, 0), 2 * share - 1), min(max(moved, -INSIDE), INSIDE), unit);
}

/** The power of two at or below `value`, within limits that are powers of two. */
export const powerOfTwo = (value: number, least: number, most: number): number =>
  Math.min(Math.max(2 ** Math.floor(Math.log2(value)), least), most);

/** The rows that will remove an `excess` of noise. The device is chosen by them, so they never fall. */
export const rowsNeeded = (before: number, rows: number, excess: number, most: number): number =>
  Math.max(before, 2 * rows, Math.min(rows * excess ** 2, most));

/** Each round of training has draws of its own. */
export const roundSeed = (seed: number, round: number): number => seed ^ (round << 24);
