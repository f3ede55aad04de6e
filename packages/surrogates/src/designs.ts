import { quote } from '@kolmo/kernel/messages';
import { InputError } from '@kolmo/kernel/errors';
import { seededIntegers, shuffled } from '@kolmo/math/seeded';
import { axesOf, byName, type Columns, type Domain } from './domain.js';

export interface HeldOutOptions {
  /** Points besides the domain's corners. Default 256. */
  readonly count?: number;
  /** Default 1. */
  readonly seed?: number;
}

export const MOST_POINTS = 10_000_000;
/** With more inputs than this, 2^6 of the corners are drawn. */
const CORNER_BITS = 6;

export function heldOutSettings({ count = 256, seed = 1 }: HeldOutOptions): Required<HeldOutOptions> {
  if (!Number.isInteger(count) || count < 1 || count > MOST_POINTS) {
    throw new InputError(
      `The held-out count must be a whole number from 1 to ${MOST_POINTS}, got ${quote(count)}.`,
      {
        field: 'count',
      },
    );
  }
  if (!Number.isSafeInteger(seed)) {
    throw new InputError(`seed must be a whole number, got ${quote(seed)}.`, { field: 'seed' });
  }
  return { count, seed };
}

/**
 * The domain's corners, then `count` points of a Halton sequence scrambled by the seed. The first quarter of
 * those are moved onto the edges, where errors are largest and where points spread evenly almost never fall.
 */
export function heldOutDesign<Name extends string>(
  domain: Domain<Name>,
  options: HeldOutOptions = {},
): Columns<Name> {
  const axes = axesOf(domain);
  const { count, seed } = heldOutSettings(options);
  const corners = 2 ** Math.min(axes.length, CORNER_BITS);
  const edgePoints = Math.floor(count / 4);
  const draw = seededIntegers(seed);
  const bases = primes(axes.length);
  return byName(Object.keys(domain) as Name[], (axis) => {
    const { min, max } = axes[axis];
    const column = new Float64Array(corners + count);
    for (let row = 0; row < corners; row++)
      column[row] = (axis < CORNER_BITS ? (row >> axis) & 1 : draw(2)) ? max : min;
    const coordinate = scrambledRadicalInverse(bases[axis], draw);
    for (let row = 0; row < count; row++) {
      const isPinned = row < edgePoints && Math.floor((row * axes.length) / edgePoints) !== axis;
      column[corners + row] = isPinned ? (draw(2) ? max : min) : min + (max - min) * coordinate(row);
    }
    return column;
  });
}

/** Every combination of the given coordinates, the last input varying fastest. */
export function tensorDesign<Name extends string>(nodes: Columns<Name>): Columns<Name> {
  const axes = Object.values<Float64Array>(nodes);
  const total = axes.reduce((size, axis) => size * axis.length, 1);
  let repeats = total;
  return byName(Object.keys(nodes) as Name[], (i) => {
    const axis = axes[i];
    repeats /= axis.length;
    return new Float64Array(total).map((_, row) => axis[Math.floor(row / repeats) % axis.length]);
  });
}

/** Each digit has its own permutation, which breaks up the lines that plain Halton points form in large bases. */
export function scrambledRadicalInverse(
  base: number,
  draw: (bound: number) => number,
): (index: number) => number {
  const permutations = Array.from({ length: Math.ceil(32 / Math.log2(base)) }, () => shuffled(base, draw));
  return (index) => {
    let rest = index;
    let weight = 1;
    let sum = 0;
    for (const digits of permutations) {
      weight /= base;
      sum += weight * digits[rest % base];
      rest = Math.floor(rest / base);
    }
    return sum + weight / 2;
  };
}

export function primes(count: number): number[] {
  const found: number[] = [];
  for (let n = 2; found.length < count; n++) if (found.every((prime) => n % prime !== 0)) found.push(n);
  return found;
}
