import { type LeastSquaresFit, levenbergMarquardt } from '@kolmo/math';

export type Range = readonly [start: number, lower: number, upper: number];

/** For a few parameters and cheap residuals: the Jacobian is by forward differences. */
export function fitWithin(
  ranges: readonly Range[],
  residualsOf: (x: Float64Array) => readonly number[],
  signal: AbortSignal | undefined,
): Promise<LeastSquaresFit> {
  const [lower, upper] = [ranges.map((range) => range[1]), ranges.map((range) => range[2])];
  const start = Float64Array.from(ranges, ([value], j) => Math.min(Math.max(value, lower[j]), upper[j]));
  const residualCount = residualsOf(start).length;
  const evaluate = (x: Float64Array, residuals: Float64Array, jacobian: Float64Array): void => {
    residuals.set(residualsOf(x));
    x.forEach((value, j) => {
      const bump = 1e-6 * (Math.abs(value) + 1e-3);
      residualsOf(x.with(j, value + bump)).forEach(
        (moved, i) => (jacobian[j * residualCount + i] = (moved - residuals[i]) / bump),
      );
    });
  };
  return levenbergMarquardt(
    { residualCount, start, lower, upper, evaluate },
    { costTolerance: 1e-5, ...(signal && { signal }) },
  );
}
