// Friedman's super smoother (1984): running lines, whose span is chosen at each point by cross-validation.
import { mean } from '@kolmo/math';
import { runEnds } from '../ranks.js';

const SPANS = [0.05, 0.2, 0.5] as const;
const [TWEETER, MIDRANGE, WOOFER] = SPANS;
/** From 0 to 10: how far a span leans to the broadest where that fits nearly as well. R's acepack has 5. */
const BASS = 5;

/** Gives each run of equal x the mean of its values, in place. */
export function averageRuns(values: Float64Array, ends: Uint32Array): Float64Array {
  for (let k = 0, start = 0; k < ends.length; start = ends[k++]) {
    if (ends[k] - start > 1) values.fill(mean(values.subarray(start, ends[k])), start, ends[k]);
  }
  return values;
}

/** Fits a line to the window around each point. `leverages` takes each point's weight in its own fit. */
function runningLines(
  x: Float64Array,
  y: Float64Array,
  span: number,
  leverages?: Float64Array,
): Float64Array {
  const count = x.length;
  const half = Math.max(Math.floor(0.5 * span * count + 0.5), 2);
  const size = Math.min(2 * half + 1, count);
  const fitted = new Float64Array(count);
  let [sumX, sumY, sumXX, sumXY] = [0, 0, 0, 0];
  for (let j = 0, end = 0; j < count; j++) {
    for (const wanted = Math.min(Math.max(j + half + 1, size), count); end < wanted; end++) {
      const oldX = end < size ? 0 : x[end - size];
      const oldY = end < size ? 0 : y[end - size];
      sumX += x[end] - oldX;
      sumY += y[end] - oldY;
      sumXX += x[end] * x[end] - oldX * oldX;
      sumXY += x[end] * y[end] - oldX * oldY;
    }
    const gap = x[j] - sumX / size;
    const spread = sumXX - (sumX * sumX) / size;
    // x has unit variance, so a spread below this is the rounding of the running sums.
    const pull = spread > 1e-13 * count ? gap / spread : 0;
    fitted[j] = sumY / size + pull * (sumXY - (sumX * sumY) / size);
    if (leverages) leverages[j] = 1 / size + pull * gap;
  }
  return fitted;
}

/** A smoother of values that are given at the sorted and standardised `x`. */
export function superSmoother(x: Float64Array): (y: Float64Array) => Float64Array {
  const ties = runEnds(x);
  // A window's edge may fall among equal x. Averaging those first keeps the order of the rows out of the result.
  const smooth = (y: Float64Array, span: number, leverages?: Float64Array): Float64Array =>
    averageRuns(runningLines(x, averageRuns(y.slice(), ties), span, leverages), ties);
  return (y) => {
    const [fine, middle, broad] = SPANS.map((span) => {
      const leverages = new Float64Array(y.length);
      const fit = smooth(y, span, leverages);
      const leftOut = averageRuns(leverages, ties).map(
        (own, j) => Math.abs(y[j] - fit[j]) / Math.max(1 - own, 1e-6),
      );
      return { fit, error: smooth(leftOut, MIDRANGE) };
    });
    const bestSpans = y.map((_, j) => {
      const least = Math.min(fine.error[j], middle.error[j], broad.error[j]);
      const span = least === fine.error[j] ? TWEETER : least === middle.error[j] ? MIDRANGE : WOOFER;
      return least > 0 ? span + (WOOFER - span) * (least / broad.error[j]) ** (10 - BASS) : span;
    });
    const blended = smooth(bestSpans, MIDRANGE).map((span, j) => {
      const isBroad = span >= MIDRANGE;
      const share = Math.min((span - MIDRANGE) / ((isBroad ? WOOFER : TWEETER) - MIDRANGE), 1);
      return (1 - share) * middle.fit[j] + share * (isBroad ? broad : fine).fit[j];
    });
    return smooth(blended, TWEETER);
  };
}
