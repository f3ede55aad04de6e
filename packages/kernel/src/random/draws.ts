import { polynomial } from '../algebra/polynomial.js';
import {
  add,
  bits,
  call,
  div,
  lt,
  mul,
  neg,
  select,
  sqrt,
  square,
  sub,
  toReal,
} from '../graph/arithmetic.js';
import { loop } from '../graph/loop.js';
import type { Expr } from '../graph/node.js';
import { scatter, stack, unset } from '../graph/vectors.js';
import { drawBits, type RandomStream } from './stream.js';

/** √2 sin(πy/2) / y in y² for |y| ≤ 1: degree 5, minimax error 1.9e-11 in the sine. */
const HALF_SINE = [
  2.221441468836216, -0.9135311806536276, 0.11270233790084373, -0.006620811123378774, 0.00022658151183707512,
  -4.834117563079447e-6,
];
/** √2 cos(πy/2) in y² for |y| ≤ 1: degree 5, minimax error 3.1e-10. */
const HALF_COSINE = [
  1.4142135620607716, -1.7447160274181615, 0.3587425957746166, -0.029504294491730233, 0.001297856205903709,
  -3.36924394912978e-5,
];

/** The normal quantile of (1 + x) / 2 over x, in -log(1 - x²) up to 21: degrees 7 and 6, relative error 1.2e-9. */
const QUANTILE = {
  numerator: [
    1.2533141386402316, 0.502864086984089, 0.11008983891585948, 0.016394654720444077, 0.0016758780677644265,
    0.00010789217110322294, 3.6608076929184595e-6, 1.407314015296035e-8,
  ],
  denominator: [
    1.0, 0.13942814268968826, 0.038304513352976834, 0.0038712929439219707, 0.0003357928275338836,
    1.651138817617358e-5, 2.4560196599091405e-7,
  ],
};

const LAST_FLOAT32_BELOW_ONE = 1 - 2 ** -24;

/** The middle of one of 2³¹ equal cells of (0, 1). Float32 keeps the small ones exact and may round to 1. */
const cellMiddle = (word: Expr): Expr => add(mul(toReal(bits.shiftRight(word, 1)), 2 ** -31), 2 ** -32);

/** The fraction whose binary digits are the 32 bits of `word`, strictly between 0 and 1 in either precision. */
export function uniformOfBits(word: Expr): Expr {
  const u = cellMiddle(word);
  return select(lt(u, 1), u, LAST_FLOAT32_BELOW_ONE);
}

/** The normal quantile of that fraction, for bits whose order matters. It is at most 6.34 in size. */
export function normalOfBits(word: Expr): Expr {
  const isUpper = bits.shiftRight(word, 31);
  // Twice the nearer tail's probability, which keeps its digits in float32 at both ends.
  const tail = add(mul(toReal(bits.xor(word, neg(isUpper))), 2 ** -31), 2 ** -32);
  const w = neg(call('coarseLog', mul(tail, sub(2, tail))));
  const x = mul(sub(1, tail), toReal(sub(add(isUpper, isUpper), 1)));
  return div(mul(x, polynomial(w, QUANTILE.numerator)), polynomial(w, QUANTILE.denominator));
}

/** A uniform number strictly between 0 and 1 in either precision. */
export function drawUniform(stream: RandomStream): [Expr, RandomStream] {
  const [word, next] = drawBits(stream);
  return [uniformOfBits(word), next];
}

/** Two independent standard normal numbers, by Box and Muller's method. Neither exceeds 6.67 in size. */
export function drawNormalPair(stream: RandomStream): [[Expr, Expr], RandomStream] {
  const [radiusWord, second] = drawBits(stream);
  const [angleWord, next] = drawBits(second);
  const radius = sqrt(mul(-2, call('coarseLog', cellMiddle(radiusWord))));
  // The angle is πy. Its half needs no quadrants: cos πy = 1 - sine² and sin πy = sine cosine.
  const y = mul(toReal(angleWord), 2 ** -31);
  const ySquared = square(y);
  const sine = mul(y, polynomial(ySquared, HALF_SINE));
  const cosine = polynomial(ySquared, HALF_COSINE);
  const scaledSine = mul(radius, sine);
  return [[sub(radius, mul(scaledSine, sine)), mul(scaledSine, cosine)], next];
}

/** A vector of independent standard normal numbers: pairs in order, less the last number if `length` is odd. */
export function drawNormals(stream: RandomStream, length: number): [Expr, RandomStream] {
  if (length === 1 || length === 2) {
    const [pair, next] = drawNormalPair(stream);
    return [stack(pair.slice(0, length)), next];
  }
  const filled = loop({
    count: Math.floor(length / 2),
    state: { stream, normals: unset(length) },
    step: (state, k) => {
      const [[first, second], next] = drawNormalPair(state.stream);
      const at = add(k, k);
      return { stream: next, normals: scatter(scatter(state.normals, at, first), add(at, 1), second) };
    },
  });
  if (length % 2 === 0) return [filled.normals, filled.stream];
  const [[last], next] = drawNormalPair(filled.stream);
  return [scatter(filled.normals, length - 1, last), next];
}
