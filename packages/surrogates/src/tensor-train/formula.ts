import { add, constant, dot, gather, iota, matVec, mul, scatter, slice, stack, unset } from '@kolmo/kernel';
import type { Expr } from '@kolmo/kernel';
import type { Weight } from '../graph.js';
import { staircaseOf, type Link } from './train.js';

/** As many sums as a kernel keeps in registers. */
const BAND = 8;

/** The train's value, from the polynomials of each link. It adds in the same order as `TrainEvaluator`. */
export function trainFormula(links: readonly Link[], weight: Weight): (bases: readonly Expr[]) => Expr {
  const factors = links.map((link) => factorFormula(link, weight));
  return (bases) =>
    gather(
      factors.reduce((product, factor, place) => factor(product, bases[place]), stack([constant(1)])),
      0,
    );
}

function factorFormula({ input, core }: Link, weight: Weight): (vector: Expr, basis: Expr) => Expr {
  const width = Math.min(BAND, core.right);
  const staircase = staircaseOf(core, width);
  const rows = weight(`rows_${input}`, Float64Array.from(staircase.rows));
  const degrees = weight(`degrees_${input}`, Float64Array.from(staircase.degrees));
  const bands = staircase.bands.map((weights, band) => weight(`core_${input}_${band}`, weights));
  return (vector, basis) => {
    const terms = mul(gather(vector, rows), gather(basis, degrees));
    if (width === 1) return stack([dot(bands[0], terms)]);
    const sums = bands.map((band) =>
      matVec(band, slice(terms, 0, band.length / width), { transposed: true }),
    );
    if (sums.length === 1) return sums[0];
    return sums.reduce(
      (all, part, band) => scatter(all, add(band * width, iota(width)), part),
      unset(sums.length * width),
    );
  };
}
