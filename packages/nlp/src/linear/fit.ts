import { type Calibration, calibrated, calibrationOf } from '../calibrate.js';
import type { SparseRows, Vocabulary } from '../features/vectoriser.js';
import { FOLDS, type Targets, targetsAt } from '../labels.js';
import { rowAt } from '../probabilities.js';
import { relevanceOf, rescaled } from './relevance.js';
import { type Neighbours, scoresOf, solve } from './solve.js';

/** What the folds and the final fit share. */
export interface Task extends Targets {
  readonly vocabulary: Vocabulary;
  readonly rows: SparseRows;
  readonly neighbours: readonly Neighbours[];
  readonly minCount: number;
  readonly maxFeatures: number;
  readonly seed: number;
  readonly signal: AbortSignal | undefined;
}

export interface Fitted {
  /** Multiply the vocabulary's scales, and are 0 for a feature that was dropped. */
  readonly factors: Float32Array;
  readonly rows: SparseRows;
  readonly weights: Float32Array;
  readonly converged: boolean;
}

export async function fitOn(task: Task, fit: number): Promise<Fitted> {
  const classes = task.names.length;
  const { factors, counts } = relevanceOf(task.rows, task);
  // Without neighbours, a feature that no label vouches for can get no weight.
  if (task.neighbours.length === 0)
    counts.forEach((count, column) => (factors[column] *= +(count >= task.minCount)));
  const fitKept = async (): Promise<Fitted> => {
    const rows = rescaled(task.rows, task.vocabulary, factors);
    return { factors, rows, ...(await solve({ ...task, rows, classes, fit }, task.seed, task.signal)) };
  };
  const whole = await fitKept();
  if (task.maxFeatures >= factors.length) return whole;
  const effects = new Float64Array(factors.length);
  for (let i = 0; i < effects.length * classes; i++)
    effects[Math.floor(i / classes)] += whole.weights[i] ** 2;
  const best = [...effects.keys()].sort((a, b) => effects[b] - effects[a]);
  for (const column of best.slice(task.maxFeatures)) factors[column] = 0;
  return fitKept();
}

/** Labelled texts as fits that did not see them score them. */
export interface HeldOut {
  readonly fit: number;
  readonly rows: readonly number[];
  readonly calibration: Calibration;
  readonly probabilities: Float64Array;
  readonly logLoss: number;
}

/** The first suits careful labels, and the others noisy ones, such as the sign of a return. */
export const FITS = [8, 1, 0.125];
/** Held-out texts past which more folds would not repay their time. */
const ENOUGH = { toChoose: 1000, toCalibrate: 6000 };
/** The share of the log loss that a smaller `fit` must save. */
const CLEAR_GAIN = 0.01;

/** Takes the `fits` in turn while they help, and calibrates the last that did. `onFit` follows each fit. */
export async function crossValidate(
  task: Task,
  folds: Uint8Array,
  fits: readonly number[],
  onFit: () => void,
): Promise<HeldOut> {
  const { labelled } = task;
  const classes = task.names.length;

  /** Gives what one `fit` does on at least so many texts, and keeps its folds for the next call. */
  function trialOf(fit: number): (enough: number) => Promise<HeldOut> {
    const rows: number[] = [];
    const all = new Float64Array(labelled.length * classes);
    let fold = 0;
    return async (enough) => {
      for (; fold < FOLDS && rows.length < enough; fold++) {
        const isKept = (row: number): boolean => folds[row] !== fold;
        const neighbours = task.neighbours.filter(([first, second]) => isKept(first) && isKept(second));
        const { rows: own, weights } = await fitOn(
          { ...task, labelled: labelled.filter(isKept), neighbours },
          fit,
        );
        for (const row of labelled.filter((each) => !isKept(each))) {
          scoresOf(
            weights,
            own,
            own.starts[row],
            own.starts[row + 1],
            rowAt(all, rows.push(row) - 1, classes),
          );
        }
        onFit();
      }
      const [scores, targets] = [all.subarray(0, rows.length * classes), targetsAt(task, rows)];
      const calibration = await calibrationOf(scores, targets, classes);
      const probabilities = calibrated(calibration, scores);
      const logLoss = targets.reduce(
        (sum, share, i) => (share > 0 ? sum - share * Math.log(probabilities[i]) : sum),
        0,
      );
      return { fit, rows, calibration, probabilities, logLoss };
    };
  }

  let best = trialOf(fits[0]);
  for (const rival of fits.slice(1).map(trialOf)) {
    const [present, next] = [await best(ENOUGH.toChoose), await rival(ENOUGH.toChoose)];
    if (!(next.logLoss < (1 - CLEAR_GAIN) * present.logLoss)) break;
    best = rival;
  }
  return best(ENOUGH.toCalibrate);
}
