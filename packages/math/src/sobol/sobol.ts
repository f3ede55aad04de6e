// Sobol points as formulas. A coordinate is built with its binary digits reversed, because a product carries
// from low bits to high: there a few multiplications flip each digit by a hash of the digits before it, which
// is Owen's nested scrambling (Laine and Karras 2011; Burley 2020; the constants are Vegdahl's).
import { add, bits, defineKernel, eq, gather, intParameter, iota } from '@kolmo/kernel';
import { lookup, loop, mul, randomStream, row, run, seedParameters, select, stack } from '@kolmo/kernel';
import { broadcast, toInt, toReal, uniformOfBits } from '@kolmo/kernel';
import type { Expr, Kernel, RandomStream, RunOptions, Value } from '@kolmo/kernel';
import { wholeNumber } from '@kolmo/kernel/settings';
import { BITS, directionNumbers, SOBOL_LIMITS } from './directions.js';

const BITS_A_STEP = 4;
/** Keeps the scrambling apart from the streams of the rows. */
const SUBSTREAM = 0x50b01;

const xorShifted = (x: Expr, amount: number): Expr => bits.xor(x, bits.shiftRight(x, amount));
const xorTimes = (x: Expr, even: number): Expr => bits.xor(x, mul(x, even));

function reversed(word: Expr): Expr {
  const masks = { 8: 0x00ff00ff, 4: 0x0f0f0f0f, 2: 0x33333333, 1: 0x55555555 };
  return Object.entries(masks).reduce(
    (x, [width, mask]) =>
      bits.or(bits.and(bits.shiftRight(x, +width), mask), bits.shiftLeft(bits.and(x, mask), +width)),
    bits.rotateLeft(word, 16),
  );
}

function scrambled(word: Expr, dimension: Expr, [first, second, third]: RandomStream): Expr {
  // MurmurHash3's finaliser gives each dimension its own key.
  const stirred = bits.xor(xorShifted(mul(xorShifted(add(first, dimension), 16), 0x85ebca6b), 13), third);
  const key = xorShifted(mul(stirred, 0xc2b2ae35), 16);
  const multiplier = bits.or(bits.xor(bits.shiftRight(key, 12), second), 1);
  return xorTimes(xorTimes(mul(add(xorTimes(word, 0x3d20adea), key), multiplier), 0x05526c56), 0x53a22864);
}

/**
 * The first 32 binary digits of Sobol point number `index` in any dimension, or vector of dimensions, counted
 * from 0. `uniformOfBits` and `normalOfBits` make numbers of them. Each whole number `scrambling` gives an
 * independent copy of the sequence. Run it with `sobolParameters` and, if scrambled, `seedParameters`.
 */
export function sobolBits(index: Value, scrambling?: Value): (dimensions: Value) => Expr {
  const gray = xorShifted(toInt(index), 1);
  const powers = stack(Array.from({ length: BITS }, (_, j) => toInt(2 ** j)));
  const masks = select(eq(bits.and(gray, powers), 0), toInt(0), -1);
  const keys =
    scrambling === undefined ? undefined : randomStream({ index: scrambling, substream: SUBSTREAM });
  return (dimensions) => {
    const dimension = toInt(dimensions);
    const word = loop({
      count: intParameter('sobol.steps', { max: BITS / BITS_A_STEP }),
      state: broadcast(toInt(0), dimension.length),
      step(x, step) {
        for (let k = 0; k < BITS_A_STEP; k++) {
          const bit = add(mul(step, BITS_A_STEP), k);
          const direction = toInt(lookup('sobol.directions', add(mul(dimension, BITS), bit)));
          x = bits.xor(x, bits.and(direction, gather(masks, bit)));
        }
        return x;
      },
    });
    return reversed(keys ? scrambled(word, dimension, keys) : word);
  };
}

/** What `sobolBits` needs for the first `dimension` dimensions. Fewer `points` make it quicker. */
export async function sobolParameters(
  dimension: number,
  points: number = SOBOL_LIMITS.points,
): Promise<Record<string, number | Float64Array>> {
  wholeNumber('dimension', dimension, 1, SOBOL_LIMITS.dimension);
  wholeNumber('points', points, 0, SOBOL_LIMITS.points);
  return {
    'sobol.directions': await directionNumbers(dimension),
    'sobol.steps': Math.ceil(Math.log2(Math.max(points, 1)) / BITS_A_STEP),
  };
}

export interface SobolOptions extends RunOptions {
  /** Powers of two are spread the most evenly. */
  readonly count: number;
  readonly dimension: number;
  /** The number of the first point, to extend an earlier set. Default 0. */
  readonly first?: number;
  /** Default 1. */
  readonly seed?: number;
  /** On by default. Without it the first point is the corner at 0. */
  readonly scramble?: boolean;
}

const MOST_VALUES = 1e8;
const kernels = /* @__PURE__ */ new Map<string, Kernel<'point'>>();

/** Sobol points in the unit cube, one after another. */
export async function sobolPoints(options: SobolOptions): Promise<Float64Array> {
  const { count, dimension, first = 0, seed = 1, scramble = true } = options;
  wholeNumber('dimension', dimension, 1, SOBOL_LIMITS.dimension);
  wholeNumber('first', first, 0, SOBOL_LIMITS.points);
  wholeNumber('count', count, 0, Math.min(SOBOL_LIMITS.points - first, Math.floor(MOST_VALUES / dimension)));
  const key = `${dimension} ${scramble}`;
  if (!kernels.has(key)) {
    const digits = sobolBits(row(), scramble ? 0 : undefined)(iota(dimension));
    const point = scramble ? uniformOfBits(digits) : mul(toReal(bits.shiftRight(digits, 1)), 2 ** -31);
    kernels.set(key, defineKernel({ outputs: { point } }));
  }
  const parameters = { ...(await sobolParameters(dimension, first + count)), ...seedParameters(seed) };
  return (await run(kernels.get(key)!, { rows: count, firstRow: first, parameters }, options)).outputs.point;
}
