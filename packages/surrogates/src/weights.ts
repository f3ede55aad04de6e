import { mean } from '@kolmo/math/mean';
import type { SurrogateKind } from './graph.js';
import type { Trained } from './learner.js';
import { spreadIndices } from './statistics.js';
import type { TableTraining } from './table-fit.js';

/** Of the mean variance. A simulation in which no path pays reports an error of 0, and is not exact. */
const LEAST_SHARE = 0.01;
/** Weights within this factor of each other are not worth a second fit. */
const NEARLY_EQUAL = 2;
const RESIDUALS = 2000;

type Train = (training: TableTraining) => Promise<Trained>;

/** `undefined` if they are nearly equal, and otherwise scaled to a mean of 1. */
function weightsFor(standardErrors: Float64Array, misfit: number): Float64Array | undefined {
  const weights = standardErrors.map((error) => 1 / (error ** 2 + misfit));
  const [least, most] = [Math.min, Math.max].map((pick) => weights.reduce((a, b) => pick(a, b)));
  const typical = mean(weights);
  return most > NEARLY_EQUAL * least ? weights.map((weight) => weight / typical) : undefined;
}

export const hasUnequalErrors = ({ standardErrors }: Pick<TableTraining, 'standardErrors'>): boolean =>
  standardErrors !== undefined && weightsFor(standardErrors, leastMisfit(standardErrors)) !== undefined;

const leastMisfit = (standardErrors: Float64Array): number =>
  LEAST_SHARE * mean(standardErrors.map((error) => error ** 2));

/**
 * Fits again with each row weighed by 1 / (its squared standard error + the learner's own squared misfit). The misfit
 * makes the first fit's weighted residuals average 1 (Paule and Mandel 1982), and keeps a few precise rows from
 * bending a stiff learner away from all the others.
 */
export function weighted(kind: SurrogateKind, train: Train): Train {
  return async (training) => {
    const first = await train(training);
    if (!hasUnequalErrors(training)) return first;
    const { axes, columns, values, seed } = training;
    const errors = training.standardErrors!;
    const fit = kind.evaluator({ kind: kind.name, domain: axes, seed, ...first });
    const rows = spreadIndices(values.length, RESIDUALS);
    const squares = Float64Array.from(rows, (row) => {
      const x = Float64Array.from(columns, (column) => column[row]);
      return (fit.value(x) - values[row]) ** 2;
    });
    let misfit = leastMisfit(errors);
    while (mean(squares.map((square, k) => square / (errors[rows[k]] ** 2 + misfit))) > 1) misfit *= 1.25;
    const weights = weightsFor(errors, misfit);
    return weights ? train({ ...training, weights }) : first;
  };
}
