// Fang and Oosterlee's COS method: the density of X as a cosine series on [low, low + length], against the put's
// payoff. Puts are bounded, so the range need not hold the call's fat tail. It is doubled until the prices settle.
import { converged, hasSettled, type Inversion, type Spectrum } from './spectrum.js';

/** The first range, in standard deviations either side of the mean. */
const FIRST_REACH = 12;
const MOST_DOUBLINGS = 20;

function cosineSums(
  { terms, count, width }: Spectrum,
  low: number,
  length: number,
  logStrikes: readonly number[],
): Float64Array {
  const spacing = Math.PI / length;
  const density = new Float64Array(width * count);
  const [inverse, damped] = [new Float64Array(count), new Float64Array(count)];
  for (let k = 1; k < count; k++) {
    const u = k * spacing;
    const [cos, sin] = [Math.cos(u * low), Math.sin(u * low)];
    for (let j = 0, at = 2 * k * width; j < width; j++, at += 2) {
      density[j * count + k] = (2 / length) * (terms[at] * cos + terms[at + 1] * sin);
    }
    [inverse[k], damped[k]] = [1 / u, 1 / (1 + u * u)];
  }

  const puts = new Float64Array(logStrikes.length * width);
  const payoff = new Float64Array(count);
  logStrikes.forEach((logStrike, option) => {
    const reach = Math.min(Math.max(logStrike - low, 0), length);
    const [strike, top, bottom] = [Math.exp(logStrike), Math.exp(low + reach), Math.exp(low)];
    const [turnCos, turnSin] = [Math.cos(spacing * reach), Math.sin(spacing * reach)];
    // The integral of (strike - exp(x)) cos(u (x - low)) from low to low + reach.
    for (let k = 1, cos = turnCos, sin = turnSin; k < count; k++) {
      payoff[k] = strike * sin * inverse[k] - (top * (cos + k * spacing * sin) - bottom) * damped[k];
      const next = cos * turnCos - sin * turnSin;
      sin = sin * turnCos + cos * turnSin;
      cos = next;
    }
    for (let j = 0; j < width; j++) {
      // The constant term is the total probability, which has no slope.
      let sum = j === 0 ? (strike * reach + top * Math.expm1(-reach)) / length : 0;
      for (let k = 1; k < count; k++) sum += density[j * count + k] * payoff[k];
      puts[option * width + j] = sum;
    }
  });
  return puts;
}

export const cosMethod: Inversion = async (slice, given) => {
  const [rootMean] = (await slice.spectrum(0.5, 0, 1)).terms;
  const variance = Math.max(-8 * Math.log(rootMean), 1e-12);
  // A strike outside two ranges has one price in both, so one more, inside them, feels for mass left out.
  // It keeps away from the peak, where a series may converge slowly.
  const logStrikes = [...given, Math.min(4 * Math.sqrt(variance), 1)];
  let before: { values: Float64Array; seriesError: number } | undefined;
  for (let doublings = 0; ; doublings++) {
    const reach = FIRST_REACH * Math.sqrt(variance) * 2 ** doublings;
    const frequencies = { order: 0, spacing: Math.PI / (2 * reach) };
    const puts = await converged(slice, frequencies, logStrikes, (spectrum) =>
      cosineSums(spectrum, -variance / 2 - reach, 2 * reach, logStrikes),
    );
    // Two ranges cannot agree better than their series have converged.
    const seriesError = puts.errors.reduce((a, b) => Math.max(a, b));
    const tolerance = Math.max(slice.tolerance, seriesError + (before?.seriesError ?? 0));
    const isWide = before && hasSettled(puts, before.values, { ...slice, tolerance }, logStrikes);
    if (isWide || doublings === MOST_DOUBLINGS) return puts;
    before = { values: puts.values, seriesError };
  }
};
