// Runs the optimiser. A parameter that cannot be negative is searched as ln(value + scale): the valleys along
// which a product or a ratio of parameters is constant are then nearly straight, and zero stays within reach.
import type { RunOptions } from '@kolmo/kernel';
import { levenbergMarquardt, type LeastSquaresFit } from '@kolmo/math';
import type { FillResiduals } from './loss.js';
import type { ModelValues } from './model.js';
import type { SearchBox } from './search-box.js';

export interface Search extends Omit<LeastSquaresFit, 'normalMatrix'> {
  /** The model at `x`. */
  readonly priced: ModelValues;
}

/** The tolerances are as fine as the prices warrant. The damping allows for a start far from the fit. */
const SETTINGS = { costTolerance: 1e-9, stepTolerance: 1e-7, initialDamping: 1e-2 };
/** The number of evaluations is not known beforehand. Progress is halfway after this many. */
const USUAL_EVALUATIONS = 8;

export async function search(
  box: SearchBox,
  residualCount: number,
  price: (parameters: Float64Array) => Promise<ModelValues>,
  fill: FillResiduals,
  {
    maxEvaluations,
    signal,
    onProgress,
  }: Pick<RunOptions, 'signal' | 'onProgress'> & { maxEvaluations: number },
): Promise<Search> {
  const inLogs = box.lower.map((lower) => lower >= 0);
  const pointOf = (x: readonly number[]): number[] =>
    x.map((value, j) => (inLogs[j] ? Math.log(value + box.scale[j]) : value));
  const [lower, upper] = [pointOf(box.lower), pointOf(box.upper)];
  const parametersAt = (point: Float64Array): Float64Array =>
    point.map((y, j) => {
      // Bounds are met exactly, whatever the logarithm rounds to.
      if (y === lower[j] || y === upper[j]) return y === lower[j] ? box.lower[j] : box.upper[j];
      return inLogs[j] ? Math.max(Math.exp(y) - box.scale[j], box.lower[j]) : y;
    });

  let evaluations = 0;
  let latest!: { x: Float64Array; priced: ModelValues };
  const evaluate = async (
    point: Float64Array,
    residuals: Float64Array,
    jacobian: Float64Array,
  ): Promise<void> => {
    const x = parametersAt(point);
    latest = { x, priced: await price(x) };
    const stretch = x.map((value, j) => (inLogs[j] ? value + box.scale[j] : 1));
    await fill(latest.priced, residuals, jacobian, stretch);
    evaluations++;
    onProgress?.(evaluations / (evaluations + USUAL_EVALUATIONS));
  };

  let best: LeastSquaresFit | undefined;
  for (const [tried, start] of box.starts.entries()) {
    if (best?.converged || evaluations >= maxEvaluations) break;
    const share = Math.ceil((maxEvaluations - evaluations) / (box.starts.length - tried));
    const problem = { start: pointOf(start), lower, upper, residualCount, evaluate };
    const fit = await levenbergMarquardt(problem, { ...SETTINGS, maxEvaluations: share, signal });
    if (!best || fit.sumOfSquares <= best.sumOfSquares) best = fit;
  }
  const x = parametersAt(best!.x);
  const priced = latest.x.every((value, j) => value === x[j]) ? latest.priced : await price(x);
  return Object.assign(best!, { x, evaluations, priced });
}
