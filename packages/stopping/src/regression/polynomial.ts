// Least squares on polynomials, with the normal equations summed inside the simulation's own kernel.
import { add, broadcast, div, InputError, iota, lookup, mul, not, select, sqrt } from '@kolmo/kernel';
import { largest, max, min, neg, outer, square, stack, sub, toInt, toReal, type Expr } from '@kolmo/kernel';
import { choleskySync, solveCholeskySync } from '@kolmo/math';
import { structureCache } from '@kolmo/sde/engine';
import type { DecisionProblem, Scene } from '../problem.js';
import { everyRegime, inRegime } from '../regimes.js';
import type { Rule } from '../rule.js';
import { combined, monomials, type Term, termValues } from './monomials.js';
import { notFinite, type Pilot } from './pilot.js';
import type { Regression } from './regression.js';

export interface PolynomialOptions {
  /** The plain total degree. Without it, the highest that gives at most `terms`, on inputs that level off far out. */
  readonly degree?: number | undefined;
  readonly terms: number;
  /** Also fits the rows that have no choice. */
  readonly isEverywhere: boolean;
}

const MOST_TERMS = 700;
const HIGHEST_DEGREE = 7;
/** Rows with no choice only feed the control variate, which a rougher fit serves as well. */
const TERMS_WITHOUT_CHOICE = 16;
const ROWS_PER_TERM = 10;
/** In deviations: where an input levels off, so that high powers neither follow outliers nor run away. */
const REACH = 3;
/** In multiples of the labels' root mean square. Past it, a polynomial has run away from its rows. */
const LARGEST_FIT = 30;
const RIDGE = 1e-11;

const bases = /* @__PURE__ */ structureCache<Term[][]>();

function termsFor(costs: readonly number[], { degree, terms: most }: PolynomialOptions): Term[] {
  if (degree === undefined) {
    for (let budget = HIGHEST_DEGREE; budget > 1; budget -= 0.25) {
      const terms = monomials(costs, budget, most);
      if (terms) return terms;
    }
  }
  const terms = monomials(
    costs.map(() => 1),
    degree ?? 1,
    MOST_TERMS,
  );
  if (terms) return terms;
  const message = `degree ${degree} in ${costs.length} features has more than ${MOST_TERMS} terms. Lower it or use fewer features.`;
  throw new InputError(message, { field: 'degree' });
}

/** Coefficients by term and regime. With few rows only the first terms are fitted, and with none all stay 0. */
function solve(gram: Float64Array, targets: Float64Array): Float64Array {
  const terms = Math.sqrt(gram.length);
  const regimes = targets.length / terms;
  const coefficients = new Float64Array(targets.length);
  const size = Math.min(terms, Math.ceil(gram[0] / ROWS_PER_TERM));
  if (size === 0) return coefficients;
  const values = new Float64Array(size * size);
  for (let i = 0; i < size; i++) {
    values.set(gram.subarray(i * terms, i * terms + size), i * size);
    values[i * (size + 1)] += RIDGE * (values[i * (size + 1)] + gram[0]);
  }
  const factor = choleskySync({ values, rows: size, columns: size });
  const right = { values: targets.subarray(0, size * regimes), rows: size, columns: regimes };
  coefficients.set(solveCholeskySync(factor, right).values);
  return coefficients;
}

export function polynomialRegression(
  problem: DecisionProblem,
  { inputs, costs, scales, values: shared }: Pilot,
  options: PolynomialOptions,
): Regression {
  const { regimes, times } = problem;
  const isSplit = !!problem.hasChoice && options.isEverywhere;
  const shape = `${costs.join()} ${options.degree} ${options.terms} ${isSplit}`;
  const pieces = bases(shape, () => {
    const terms = termsFor(costs, options);
    return isSplit ? [terms, terms.slice(0, TERMS_WITHOUT_CHOICE)] : [terms];
  });
  const offsets = [0, pieces[0].length];
  const size = pieces.reduce((total, terms) => total + terms.length, 0);
  const weights = new Float64Array(times.length * size * regimes);
  const limits = new Float64Array(times.length);
  const key = `polynomial ${shape} ${inputs.key}`;

  function standardised(scene: Scene, hasChoice: Expr | undefined): Expr[] {
    return inputs.at(scene).map(({ value }, input) => {
      const [mean, scale] = [0, 1].map((part) => {
        const [own, other] = [0, 1].map((piece) =>
          lookup(
            'rule.scales',
            add(mul(scene.date, 4 * costs.length), 2 * (piece * costs.length + input) + part),
          ),
        );
        return isSplit ? select(hasChoice!, own, other) : own;
      });
      const z = mul(sub(value, mean), scale);
      return options.degree === undefined ? div(z, sqrt(add(mul(square(z), REACH ** -2), 1))) : z;
    });
  }

  const rule: Rule = {
    key,
    values: { ...shared, 'rule.scales': scales, 'rule.weights': weights, 'rule.limits': limits },
    isEverywhere: isSplit || !problem.hasChoice,
    continuation(scene) {
      const hasChoice = problem.hasChoice?.(scene);
      const x = standardised(scene, hasChoice);
      const at = (regime: Expr | number): Expr => {
        const first = add(mul(scene.date, size * regimes), regime);
        const [own, other] = pieces.map((terms, piece) =>
          combined(terms, x, (term) => lookup('rule.weights', add(first, (offsets[piece] + term) * regimes))),
        );
        const [fitted, limit] = [
          isSplit ? select(hasChoice!, own, other) : own,
          lookup('rule.limits', scene.date),
        ];
        return add(problem.baseline?.(scene, toReal(regime)) ?? 0, min(max(fitted, neg(limit)), limit));
      };
      const all = at(regimes > 1 ? iota(regimes) : 0);
      return (regime) => (regimes === 1 || regime.length ? inRegime(all, regime) : at(toInt(regime)));
    },
  };

  return {
    key,
    values: { ...shared, 'rule.scales': scales },
    collect(scene, labels) {
      const hasChoice = problem.hasChoice?.(scene);
      const values = termValues(pieces[0], standardised(scene, hasChoice));
      const excess = sub(labels, problem.baseline?.(scene, everyRegime(problem)) ?? 0);
      const sums = pieces.flatMap(({ length }, k) => {
        const all = stack(values.slice(0, length));
        const own = hasChoice ? select(k === 0 ? hasChoice : not(hasChoice), all, 0) : all;
        return [
          [`gram${k}`, outer(own, own)],
          [`targets${k}`, outer(own, broadcast(excess, regimes))],
        ];
      });
      return { sums: { ...Object.fromEntries(sums), sizes: stack([1, largest(square(excess))]) } };
    },
    async fit(date, { sums }) {
      limits[date] = Math.max(LARGEST_FIT * Math.sqrt(sums.sizes[1] / sums.sizes[0]), limits[date + 1]);
      pieces.forEach((_, k) => {
        const [gram, targets] = [sums[`gram${k}`], sums[`targets${k}`]];
        if (![gram, targets].every((part) => part.every(Number.isFinite)))
          throw notFinite('A reward or a feature');
        weights.set(solve(gram, targets), (date * size + offsets[k]) * regimes);
      });
    },
    rule: () => rule,
  };
}
