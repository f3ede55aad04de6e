// Poisson and gamma draws as functions of normals. With no rejection, they suit any source of noise, and
// move little when a parameter does.
import { add, div, exp, expm1, floor, formula, gather, gt, loop, lt, matVec, max } from '@kolmo/kernel';
import { min, mul, neg, normalCdf, normalQuantile, parameter, select, sqrt, square } from '@kolmo/kernel';
import { stack, sub, toExpr, when, type Expr, type Value } from '@kolmo/kernel';
import { chebyshevPoints, chebyshevTransform, gammaAtNormal } from '@kolmo/math';

/** Above this mean, Giles's expansion of the quantile misplaces under 1e-6 of the probability. */
const MOST_SUMMED = 64;
const MOST_TERMS = 160;

/** The Poisson count with the rank that `z` has among standard normals. */
export function poissonAt(z: Expr, mean: Expr): Expr {
  const summed = min(mean, MOST_SUMMED);
  const some = neg(expm1(neg(summed)));
  const counted = when(
    lt(neg(z), normalQuantile(some)),
    { z },
    (inputs) => {
      const rank = normalCdf(neg(inputs.z));
      return loop({
        count: MOST_TERMS,
        state: { count: 0, chance: exp(neg(summed)), beyond: some },
        while: ({ beyond }) => lt(rank, beyond),
        step(state, index) {
          const chance = mul(state.chance, mul(summed, div(1, add(index, 1))));
          // Far out, the tail is less than its last term, which rounding could hide.
          const isFarOut = gt(index, mul(2, summed));
          const beyond = min(sub(state.beyond, chance), select(isFarOut, chance, 1));
          return { count: add(state.count, 1), chance, beyond };
        },
      }).count;
    },
    toExpr(0),
  );
  const expansion =
    'mean + root * z + (z^2 + 2) / 6 - z * (z^2 + 2) / (72 * root) + (3 * z^4 + 7 * z^2 - 16) / (810 * mean)';
  return when(
    gt(mean, MOST_SUMMED),
    { z },
    (inputs) => floor(formula(expansion, { ...inputs, mean, root: sqrt(mean) })),
    counted,
  );
}

/** The table's terms in the normal and in 1 / √shape. It is good to 1e-7. */
const [TERMS, SHAPE_TERMS] = [32, 34];
const LEAST_SHAPE = 0.5;
/** Its variable is z / (BEND + √(BEND² + z²)), which needs a third fewer terms than z, up to 7 deviations. */
const BEND = 4;
const REACH = 7 / (BEND + Math.hypot(BEND, 7));

function buildGammaTable(): Float64Array {
  const [bent, roots] = [chebyshevPoints(TERMS), chebyshevPoints(SHAPE_TERMS)];
  const table = Float64Array.from({ length: TERMS * SHAPE_TERMS }, (_, at) => {
    const u = REACH * bent[Math.floor(at / SHAPE_TERMS)];
    const z = (2 * BEND * u) / (1 - u * u);
    const s = (1 + roots[at % SHAPE_TERMS]) / (2 * Math.sqrt(LEAST_SHAPE));
    return s > 0 ? Math.log(gammaAtNormal(s ** -2, z) * s ** 2) / s : z;
  });
  const [byNormal, byShape] = [chebyshevTransform(TERMS), chebyshevTransform(SHAPE_TERMS)];
  for (let k = 0; k < TERMS; k++) byShape(table, k * SHAPE_TERMS);
  for (let k = 0; k < SHAPE_TERMS; k++) byNormal(table, k, SHAPE_TERMS);
  return table;
}

let gammaTable: Float64Array | undefined;

/** For kernels with `gammaAt`: the Chebyshev series of √shape ln(quantile / shape) for all shapes from 1/2. */
export const gammaValues = (): Record<string, Float64Array> => ({
  'gamma.table': (gammaTable ??= buildGammaTable()),
});

/** Half the squared length of a pair of normals is a standard exponential. */
export const exponentialFrom = (a: Expr, b: Expr): Expr => mul(0.5, add(square(a), square(b)));

export const GAMMA_FACTORS = 3;

/** ln(quantile / shape) for the gamma with the rank of `z`. It is fast only if the shape is the same on all paths. */
function logGammaOverMean(z: Expr, shape: Value): Expr {
  const s = div(1, sqrt(shape));
  const polynomials = [toExpr(1), sub(mul(2 * Math.sqrt(LEAST_SHAPE), s), 1)];
  while (polynomials.length < SHAPE_TERMS) {
    polynomials.push(sub(mul(2, polynomials[1], polynomials.at(-1)!), polynomials.at(-2)!));
  }
  const series = matVec(parameter('gamma.table', TERMS * SHAPE_TERMS), stack(polynomials));

  const twiceX = max(min(div(mul(2 / REACH, z), add(BEND, sqrt(add(square(z), BEND ** 2)))), 2), -2);
  let [near, far] = [gather(series, TERMS - 1), toExpr(0)];
  for (let k = TERMS - 2; k > 0; k--)
    [near, far] = [add(mul(twiceX, near), sub(gather(series, k), far)), near];
  return mul(s, add(mul(0.5, twiceX, near), sub(gather(series, 0), far)));
}

/** A gamma draw of scale 1 from one normal, for a shape from 1/2. */
export const largeGammaAt = (z: Expr, shape: Value): Expr => mul(shape, exp(logGammaOverMean(z, shape)));

/** A gamma draw of scale 1 from the first three normals: one of shape + 1, times a uniform to the 1 / shape. */
export function gammaAt(normals: Expr, shape: Value): Expr {
  const boosted = add(shape, 1);
  const exponential = exponentialFrom(gather(normals, 1), gather(normals, 2));
  const logUniform = mul(exponential, div(-1, max(shape, 1e-30)));
  return mul(boosted, exp(add(logGammaOverMean(gather(normals, 0), boosted), logUniform)));
}
