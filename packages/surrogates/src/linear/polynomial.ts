import { InputError } from '@kolmo/kernel/errors';
import { checkSettings, positiveNumber, wholeNumber } from '@kolmo/kernel/settings';
import { byName } from '../domain.js';
import type { FitOptions, Learner, Trained } from '../learner.js';
import { fitTable, type TableTraining } from '../table-fit.js';
import { withInputs } from '../transform/learner.js';
import { weighted } from '../weights.js';
import { polynomialKind } from './graphs.js';
import { centred, momentsOf, squaredError } from './moments.js';
import { orthonormalPolynomials } from './orthonormal.js';
import { PolynomialBasis, type Polynomials } from './polynomial-model.js';
import { falling, Regression, type Candidate, type Family, type Penalties } from './regression.js';
import { lassoSolver, ridgeSolver, type Solver } from './solvers.js';

export interface LeastSquaresOptions {
  /** The total degree. By default cross-validation picks it, or it is 1 if there is a `basis`. */
  readonly degree?: number;
  /** Formulas of the inputs to regress on in their place, such as `max(100 - spot, 0)`. The constant is implied. */
  readonly basis?: readonly string[];
}

export interface PenalisedOptions extends LeastSquaresOptions {
  /** On standardised inputs, against the mean squared error (half of it for the LASSO). By default cross-validated. */
  readonly penalty?: number;
}

interface Method {
  readonly solve: Solver;
  readonly penalties: Penalties;
}

const DEGREES = [1, 2, 3, 4, 5, 6, 8, 10, 12, 16];
const MOST_TERMS = 3000;
/** The search for a degree stops here. */
const MOST_SEARCHED_TERMS = 500;

/** Ordinary least squares on polynomials or on your own basis. */
export function leastSquares(options: LeastSquaresOptions = {}): Learner {
  checkSettings('least-squares', options, ['degree', 'basis']);
  return polynomialLearner(options, { solve: ridgeSolver, penalties: () => [0] });
}

/** Least squares that shrinks the coefficients: steadier on noisy labels and correlated inputs. */
export function ridge(options: PenalisedOptions = {}): Learner {
  return penalised('ridge', options, { solve: ridgeSolver, penalties: () => falling(1e3, 23, 2) });
}

/** Least squares that sets the coefficients of useless terms to exactly zero. */
export function lasso(options: PenalisedOptions = {}): Learner {
  return penalised('lasso', options, {
    solve: lassoSolver,
    // From the penalty at which the first coefficient leaves zero.
    penalties: ({ target }) =>
      falling(
        target.reduce((a, b) => Math.max(a, Math.abs(b)), 0),
        26,
        5,
      ),
  });
}

function penalised(name: string, options: PenalisedOptions, method: Method): Learner {
  checkSettings(name, options, ['degree', 'basis', 'penalty']);
  if (options.penalty === undefined) return polynomialLearner(options, method);
  const penalty = positiveNumber('penalty', options.penalty);
  return polynomialLearner(options, { ...method, penalties: () => [penalty] });
}

function polynomialLearner({ degree, basis }: LeastSquaresOptions, method: Method): Learner {
  if (basis !== undefined) {
    // A sum of the user's own formulas is as good a model outside their ranges as inside.
    const extrapolate = (degree ?? 1) === 1;
    return withInputs(polynomialLearner({ degree: degree ?? 1 }, method), basis, { extrapolate });
  }
  const degrees = degree === undefined ? DEGREES : [wholeNumber('degree', degree, 1, 40)];
  return {
    kind: polynomialKind,
    fit: (data, options = {}) =>
      fitTable(
        polynomialKind,
        data,
        options,
        { points: 2048, density: 'edges' },
        weighted(polynomialKind, (training) => train(training, degrees, method, options)),
      ),
  };
}

async function train(
  training: TableTraining,
  degrees: readonly number[],
  method: Method,
  options: FitOptions,
): Promise<Trained> {
  const { axes, columns, values } = training;
  const regression = new Regression(training, options);
  const tryOut = async (polynomials: Polynomials): Promise<Candidate & Polynomials> => ({
    ...polynomials,
    ...(await regression.choose(familyOf(polynomials, method.solve), method.penalties)),
  });

  let best = await tryOut(firstPolynomials(columns, degrees[0]));
  // An odd or even function gains only from every other degree, so one miss does not end the search.
  for (let k = 1, misses = 0; k < degrees.length && misses < 2; k++) {
    options.onProgress?.({ stage: 'fitting', done: k, total: degrees.length });
    const polynomials = orthonormalPolynomials(
      columns,
      degrees[k],
      Math.min(MOST_SEARCHED_TERMS, values.length / 2),
    );
    if (!polynomials) break;
    const candidate = await tryOut(polynomials);
    if (regression.improves(candidate.error, best.error)) [best, misses] = [candidate, 0];
    else misses++;
  }

  const { degree, penalty, recurrence, terms, error } = best;
  const size = terms.length / 3;
  if (penalty === 0 && method.solve !== lassoSolver && values.length <= size) {
    throw new InputError(
      `Least squares of degree ${degree} has ${size + 1} coefficients, but there are only ${values.length} ` +
        'training rows. Add rows, lower the degree, or use ridge.',
      { field: 'inputs' },
    );
  }
  const { coefficients, intercept, converged, dependent } = await best.fit();
  const collinear =
    `${dependent} of the ${size} terms repeat others on these rows, so the inputs are collinear or too few are ` +
    'distinct. The smallest fit was taken: trust it only where the inputs keep that relation, and not its Greeks.';
  return {
    tensors: {
      recurrence: { shape: [axes.length, degree, 2], data: recurrence },
      terms: { shape: [size, 3], data: terms },
      coefficients: { shape: [size + 1], data: Float64Array.of(intercept, ...coefficients) },
    },
    diagnostics: {
      converged,
      samples: values.length,
      chosen: {
        degree,
        terms: 1 + coefficients.filter(Boolean).length,
        penalty: penalty || undefined,
        crossValidatedRmse: Number.isNaN(error) ? undefined : error,
        ...(degree === 1 && lineOf(Object.keys(training.inputs), best, intercept, coefficients)),
      },
      warnings: dependent > 0 ? [collinear] : undefined,
    },
  };
}

function familyOf(polynomials: Polynomials, solve: Solver): Family {
  const basis = new PolynomialBasis(polynomials);
  return {
    momentsOf: (training, rows, options) => momentsOf(basis, training, rows, options),
    problemOf(moments) {
      const problem = centred(moments);
      return {
        target: problem.target,
        async solve(penalty, options) {
          const solution = await solve(problem, penalty, options);
          return { ...solution, intercept: problem.intercept(solution.coefficients) };
        },
      };
    },
    squaredError: (moments, { intercept, coefficients }) => squaredError(moments, intercept, coefficients),
  };
}

function firstPolynomials(columns: readonly Float64Array[], degree: number): Polynomials {
  const polynomials = orthonormalPolynomials(columns, degree, MOST_TERMS);
  if (!polynomials) {
    throw new InputError(
      `Degree ${degree} in ${columns.length} inputs has more than ${MOST_TERMS} terms. Lower it or use fewer inputs.`,
      { field: 'degree' },
    );
  }
  if (polynomials.terms.length > 0) return polynomials;
  throw new InputError('No input varies over the training rows. Add rows at other points.', {
    field: 'inputs',
  });
}

/** A fit of degree 1 in the inputs' own units. */
function lineOf(
  names: readonly string[],
  { terms, recurrence }: Polynomials,
  level: number,
  b: Float64Array,
): object {
  const slopes = names.map(() => 0);
  b.forEach((weight, t) => (slopes[terms[3 * t + 1]] = weight / recurrence[2 * terms[3 * t + 1] + 1]));
  return {
    intercept: slopes.reduce((rest, slope, i) => rest - slope * recurrence[2 * i], level),
    slopes: byName(names, (i) => slopes[i]),
  };
}
